-- wrk's side of scripts/bench-serve: it goes round a file of paths, and prints one line of results.
local paths, sent = {}, 0
function init(arguments)
  for path in io.lines(arguments[1]) do paths[#paths + 1] = path end
end
function request()
  sent = sent + 1
  return wrk.format("GET", paths[sent % #paths + 1])
end
function done(summary, latency)
  local e = summary.errors
  print("result", summary.requests, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout,
        latency:percentile(99) / 1e3)
end
