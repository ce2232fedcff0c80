"""What goes wrong in the demo's story: the texts that its agents write. All of it is invented."""

#: The pad starts within its budget, and the codex at half of its soft cap.
BUDGETS = "[budgets]\npad = 800\nidentity = 300\ncodex = 10\n"

#: Each is added to the end of the lead's pad. An indented line continues the one before.
DIARY = (
    """\
## Done in December
- 1 Dec: loaded the south pier back to 2021, which took eleven hours and 1.9 million readings.
  Found 312 duplicate rows from the night the clocks went back, and removed them. Replaced the
  lock gate's float, and logged the 40 minutes in which it read nothing.
- 4 Dec: ran the harmonic fit on the south pier for the first time; the residual was 9 cm. Traced
  most of it to the ferry, which berthed ten metres from the sensor that week. Masked the ferry's
  six daily calls, and the residual came down to 7 cm.
- 9 Dec: answered the harbour office's two pages of questions, and attached five charts. Moved the
  import from cron to a queue, and rebuilt the archive's index. Sent the pilots a trial table for
  January, and had a kind reply the same evening.
""",
    """\
## The storm of 13 December
- 13 Dec, night: the airfield reported 52 knots from the north-west, with pressure at 968 hPa. The
  outer buoy went silent at 03:40, and scout confirmed that its last packet was whole. At 04:25
  the surge at the north pier passed 30 cm, and I opened the event.
- 13 Dec, morning: high water came 22 minutes early, at 5.84 m, which was 71 cm over the table.
  Spray gave the radar four spikes above 7 m, and the filter caught all four. The harbour office
  shut the lock at 07:15, and I started a ten-minute export for them.
- 13 Dec, evening: the buoy came back, and sent the eleven hours that it had stored. The surge
  fell under 30 cm at 18:45, and I closed the event after 14 hours. Wrote the storm up for scribe,
  with the three charts that the office had asked for.
""",
    """\
## Debugging the slow import
- 15 Dec: the nightly import took 94 minutes, against its usual 12. Suspected the gauge API first,
  but its answers still came back in 200 ms. Halved the page size and reran the import, which took
  just as long. Profiled one worker, and saw it spend nine tenths of its time waiting on a lock.
- 16 Dec: found that the storm's ten-minute export was still running, and held that lock. Stopped
  the export and reran the import, which finished in 11 minutes. Compared the rerun with the slow
  run row by row, and they were identical. Closed the ticket the next morning.
- 17 Dec: lost an hour to a backfill that overwrote good rows. Never backfill without a backup.
""",
    """\
## How the harmonic fit works
The predicted tide is a sum of 37 cosines, one for each constituent, fitted by least squares to
  hourly heights. In this harbour M2 has an amplitude of 1.71 m and S2 of 0.56 m, and their beat
  gives springs and neaps every 14.8 days. N2 adds 0.33 m, and the two daily constituents, K1 and
  O1, have about 0.11 m each. The moon's orbit tilts over 18.6 years, which moves M2 by nearly 4%.
  The annual constituent, Sa, is worth 8 cm, with its peak in November. Springs come two days
  after the full moon, and at the lock gate high water is nineteen minutes later than on the
  coast, with a range that is 6% larger. The error of the fit is 6 cm in summer and 11 cm in
  winter. The largest predicted tide of the coming year is 5.62 m, on the morning of 21 March.
""",
    """\
## Meeting with the pilots
- 18 Dec: met four of the six pilots at the harbour office, and showed them the storm's chart.
  They recognised the early high water at once, and one of them had been out in it.
- 19 Dec: sent the minutes round, and got one correction, about the name of a buoy. Asked the
  dredging firm for its last survey of the bar, which arrived the same afternoon.
- 20 Dec: drew three layouts for the table, and the pilots picked the second. Mailed it to scribe
  and to haiyan, and both had tried it by the evening.

## What the pilots need
- Always give high water in local time first, with UTC after it in brackets.
- Never round a depth upward: a ship is loaded to the figure that we print.
- If a surge of more than 50 cm is likely, telephone the duty pilot. Do not rely on mail.
- Send a correction as a whole new table, and never as a list of changes to the old one.
""",
    """\
## Recalibrating the south pier
- 21 Dec: borrowed a level from the port, and spent the morning surveying the quay. Measured the
  sensor's bracket at 13 mm lower than in the survey of 2021. Dipped the well by hand through one
  whole tide, and logged 75 readings.
- 22 Dec: plotted the dips against the sensor, and saw the gap widen as the water cooled. Added a
  temperature term, and the gap fell from 21 mm to 4 mm. Reprocessed the last two winters with the
  new term, which took 50 minutes.
- 23 Dec: sent the figures to the sensor's maker, who confirmed the drift by return. Returned the
  level, and filed the field book's pages with December's raw data.
""",
    """\
## Printing the January tables
- 27 Dec: generated January's predictions for all four stations, and compared them with the
  national tables. Found two high waters that differed by more than five minutes, both at neaps.
  Wrote to the hydrographic office about them, and got an automatic reply.
- 28 Dec: sent the proofs to the printer, who rang an hour later about a missing font. Embedded
  the font and sent them again. Spotted that 31 January had fallen off the last page, and sent
  them a third time, with an apology.
- 29 Dec: collected 200 copies, and checked ten of them against the source. Left a box at the
  harbour office and another at the pilot station, and pinned one up by the lock. Uploaded the
  same file to the port's site, where it was fetched 43 times before midnight.
""",
)

#: What the lead files in its codex. Name, description, content.
LESSONS = (
    (
        "gauge-api-backoff",
        "Past 60 requests a minute the gauge API answers 429.",
        "Eight workers share one token, so they reach the limit together.",
    ),
    (
        "ferry-wash",
        "The ferry's wash disturbs the south pier sensor.",
        "It calls six times a day. Each call spoils about twelve minutes of readings.",
    ),
    (
        "harmonic-fit-errors",
        "Where the harmonic fit predicts the tide badly.",
        "Shallow-water constituents are missing, so the fit runs early at neap tides.",
    ),
    (
        "ferry-mask",
        "Mask the south pier sensor during the ferry's wash.",
        "The timetable is in `survey/ferry.csv`. The mask took 2 cm off the residual.",
    ),
    (
        "invoices",
        "Who signs our invoices, and when.",
        "Ms Okafor in accounts, at quarter's end. Quote purchase order 7741.",
    ),
)

TIDIED_SECTION = "## Gauge API"
#: The lead shortens that section by itself: each of these passages, and what it writes instead.
TIDYINGS = (
    ("comes back as `null`, and a flooded sensor as", "is `null`, and a flooded sensor is"),
    ("a bearer token that lasts one hour, renewed by", "a one-hour bearer token, renewed by"),
)
#: In doing so, it leaves this out.
DROPPED_RULE = "Do not request more than seven days at once."

#: An agent that works in Chinese, for the crews of the ships that call.
TRANSLATOR = "haiyan"
TRANSLATOR_MISSION = "为靠港船员编写中文潮汐通告。"
TRANSLATOR_IDENTITY = "我为靠港的船员编写中文潮汐通告。先写结论，再写数字，不用行话。\n"
TRANSLATOR_PAD = """\
# 中文潮汐通告

## 规则
- 潮高一律以米为单位，从海图基准面起算。
- 未经港务处确认，不得发布风暴潮预警。
- 通告必须同时注明 UTC 和当地时间。

## 当前工作
- 翻译第 50 周的周报，周一上午九点前交给 scribe。
- 核对北码头一月份的高潮时刻。

## 术语
| 英文 | 中文 | 说明 |
|---|---|---|
| chart datum | 海图基准面 | 潮高的起算面 |
| storm surge | 风暴增水 | 实测潮位减去预报潮位 |
| seiche | 假潮 | 内港约 40 分钟一次的水面振荡 |

## 十一月已完成
- 11月6日：译完第一期通告，发给了三家船务代理。
- 11月14日：船员反映表格太密，改成每天只列两次高潮。
- 11月21日：发现旧稿把大潮和高潮混为一谈，已全部更正。
- 11月28日：整理了二十个常用术语，请引航站看过一遍。
"""
TRANSLATOR_CODEX = (
    ("通告格式", "每期一页，先写最高潮位。", "其次是大风和增水，最后是停用的测站。"),
    ("收件人", "通告发给三家船务代理和引航站。", "代理会转发给次日靠港的船。"),
)
TRANSLATOR_NOTES = (
    "12月13日：风暴期间加发了两期通告，船员都已收到。",
    "以后凡是增水超过 50 厘米，都要在标题里写明。",
)
