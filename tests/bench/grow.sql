-- Grows a database of one link to @count, for a size that `create -` would take many minutes to reach.
-- The copies get scattered keys and their own 200-byte targets.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -500000;
CREATE TEMP TABLE first AS SELECT * FROM links;
INSERT INTO links (id, generated_key, target_hash, user_id, created_at, redirect_status,
                   forward_query, forward_path, disabled, target)
  SELECT id - @count + value, printf('%08x', value * 2654435761 % 4294967296),
         value * 1103515245 % 2147483648, user_id, created_at, 302, 0, 0, 0,
         printf('https://example.com/%010d/%.169c', value, 'x')
  FROM first, generate_series(1, @count - 1);
INSERT INTO link_keys (key, link_id)
  SELECT generated_key, id FROM links WHERE id < (SELECT id FROM first);
PRAGMA journal_mode = WAL;
