-- wrk's requests and report. Arguments: create, or popular|spread|unknown KEYS_FILE keep-alive|close.
local HOT_LINKS, KEY_LINE_BYTES = 10000, 9
local BROWSER = table.concat({
  " HTTP/1.1",
  "Host: localhost",
  "User-Agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
    .. " Chrome/126.0.0.0 Safari/537.36",
  "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8",
  "Accept-Language: en-US,en;q=0.9",
  "Accept-Encoding: gzip, deflate, br",
  "Referer: https://news.example/item?id=1",
  "Upgrade-Insecure-Requests: 1",
  "Sec-Fetch-Dest: document",
  "Sec-Fetch-Mode: navigate",
  "Sec-Fetch-Site: cross-site",
  "Connection: ",
}, "\r\n")

local function visits(kind, keys_file, connection)
  local keys = assert(io.open(keys_file)):read("*a")
  local count = #keys / KEY_LINE_BYTES
  local stride = math.max(math.floor(count / HOT_LINKS), 1)
  local tail = BROWSER .. connection .. "\r\n\r\n"
  local function get(index)
    return "GET /" .. keys:sub(index * KEY_LINE_BYTES + 1, (index + 1) * KEY_LINE_BYTES - 1) .. tail
  end
  if kind == "unknown" then
    return function()
      local start = math.random(count - 1) * KEY_LINE_BYTES + 1
      return "GET /" .. keys:sub(start, start + 6) .. "z" .. tail
    end
  end
  local hot, hot_share = {}, kind == "popular" and 0.9 or 0
  for i = 1, HOT_LINKS do hot[i] = get((i - 1) * stride % count) end
  return function()
    if math.random() < hot_share then return hot[math.random(HOT_LINKS)] end
    return get(math.random(count) - 1)
  end
end

local function creates()
  local padding = string.rep("x", 170)
  return function()
    local body = string.format('{"longURL":"https://example.org/%09d/%s"}', math.random(1e9) - 1, padding)
    return wrk.format("POST", "/create", nil, body)
  end
end

local next_request

function init(args)
  math.randomseed(os.time())
  next_request = args[1] == "create" and creates() or visits(args[1], args[2], args[3])
end

function request() return next_request() end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"rate":%f,"requests":%d,"p50":%f,"p99":%f,"max":%f,"refused":%d,"errors":%d}\n',
    summary.requests / summary.duration * 1e6, summary.requests, latency:percentile(50) / 1000,
    latency:percentile(99) / 1000, latency.max / 1000, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout))
end
