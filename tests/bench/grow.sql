-- Replaces the links in a copy of tests/fixtures/schema-1.db with @count new ones, which have
-- their own 200-byte targets, and keys that lie all over the range of generated ones.
-- Any release can open the result.
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -1000000;
CREATE TEMP TABLE first AS SELECT * FROM links ORDER BY id DESC LIMIT 1;
DELETE FROM links; DELETE FROM link_keys; DELETE FROM link_tags; DELETE FROM properties;
DELETE FROM visit_totals; DELETE FROM visit_counts; DELETE FROM sessions; DELETE FROM tokens;
DROP INDEX links_by_target;
INSERT INTO links (id, generated_key, target_hash, user_id, created_at, redirect_status,
                   forward_query, forward_path, disabled, target)
  SELECT id - @count + value,
         substr(digits, 1 + n / 14776336, 1) || substr(digits, 1 + n / 238328 % 62, 1) ||
         substr(digits, 1 + n / 3844 % 62, 1) || substr(digits, 1 + n / 62 % 62, 1) ||
         substr(digits, 1 + n % 62, 1) || printf('%03x', value % 4093),
         value * 1103515245 % 2147483648, user_id, created_at, 302, 0, 0, 0,
         printf('https://example.com/%010d/%.169c', value, 'x')
  FROM first,
       (SELECT '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz' AS digits),
       (SELECT value, value * 566201239 % 916132832 AS n FROM generate_series(1, @count));
INSERT INTO link_keys (key, link_id) SELECT generated_key, id FROM links ORDER BY 1;
CREATE INDEX links_by_target ON links (target_hash);
PRAGMA journal_mode = WAL;
