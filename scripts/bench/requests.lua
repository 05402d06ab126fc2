-- wrk's side of scripts/bench-serve: it goes round a file of paths, and prints one line of results.
local paths, sent, warm = {}, 0, true
function init(arguments)
  for path in io.lines(arguments[1]) do paths[#paths + 1] = path end
  warm = arguments[2] == "warm"
end
function request()
  sent = sent + 1
  local move_number = warm and 1 or 2 + math.floor(sent / #paths)
  return wrk.format("GET", paths[sent % #paths + 1] .. move_number)
end
function done(summary, latency)
  local e = summary.errors
  print("result", summary.requests, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout,
        latency:percentile(99) / 1e3)
end
