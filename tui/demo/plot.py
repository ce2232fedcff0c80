"""What goes wrong in the demo's story: the texts that its agents write. All of it is invented."""

#: The pad starts within its budget, and the codex at half of its soft cap.
BUDGETS = "[budgets]\npad = 800\nidentity = 300\ncodex = 10\n"

#: Each is added to the end of the lead's pad.
DIARY = (
    """\
## Done in December
- 1 Dec: loaded the south pier back to 2021, which took eleven hours and 1.9 million readings.
- 2 Dec: found 312 duplicate rows from the night the clocks went back, and removed them.
- 3 Dec: replaced the lock gate's float, and logged the 40 minutes in which it read nothing.
- 4 Dec: ran the harmonic fit on the south pier for the first time; the residual was 9 cm.
- 5 Dec: traced most of that residual to the ferry, which berths ten metres from the sensor.
- 6 Dec: masked the ferry's six daily calls, and the residual came down to 7 cm.
- 8 Dec: answered the harbour office's two pages of questions, and attached five charts.
- 9 Dec: moved the import from cron to a queue, so a slow station no longer holds up the rest.
- 10 Dec: rebuilt the archive's index; a year of one station now loads in two seconds.
- 11 Dec: sent the pilots a trial table for January, and had a kind reply the same evening.
""",
    """\
## The storm of 13 December
- 13 Dec 02:10: the airfield reported 52 knots from the north-west, with pressure at 968 hPa.
- 13 Dec 03:40: the outer buoy went silent, and scout confirmed that its last packet was whole.
- 13 Dec 04:25: the surge at the north pier passed 30 cm, and the event was opened.
- 13 Dec 06:05: high water came 22 minutes early, at 5.84 m, which was 71 cm over the table.
- 13 Dec 06:30: spray gave the radar four spikes above 7 m, and the filter caught all four.
- 13 Dec 07:15: the harbour office shut the lock, and I started a ten-minute export for them.
- 13 Dec 09:50: the south pier sensor read -9999 for a quarter of an hour, then recovered.
- 13 Dec 14:20: the buoy came back, and sent the eleven hours that it had stored.
- 13 Dec 18:45: the surge fell under 30 cm, and the event was closed after 14 hours.
- 14 Dec: wrote the storm up for scribe, with the three charts that the office asked for.
""",
    """\
## Debugging the slow import
- 15 Dec: the nightly import took 94 minutes, against its usual 12, and I started looking.
- 15 Dec: suspected the gauge API first, but its answers still came back in 200 ms.
- 15 Dec: halved the page size and reran the import, which took just as long.
- 15 Dec: profiled one worker, and saw it spend nine tenths of its time waiting on a lock.
- 16 Dec: found that the storm's ten-minute export was still running, and held that lock.
- 16 Dec: stopped the export and reran the import, which finished in 11 minutes.
- 16 Dec: compared the rerun with the slow run row by row, and they were identical.
- 16 Dec: lost an hour to a backfill that overwrote corrected rows. Never backfill without a backup.
- 17 Dec: the import ran in 12 minutes, and I closed the ticket in the morning.
""",
    """\
## How the harmonic fit works
The predicted tide is a sum of 37 cosines, one for each constituent, fitted by least squares to
hourly readings. At the north pier M2 has an amplitude of 1.71 m and S2 of 0.56 m, and their beat
gives springs and neaps every 14.8 days. N2 adds 0.33 m, and the two daily constituents, K1 and
O1, have about 0.11 m each. The moon's orbit tilts over 18.6 years, which moves M2 by nearly 4%.
The mean level has a yearly swing of 8 cm, with its peak in November. At the south pier the tide
is four minutes later than at the north pier, and at the lock gate it is nineteen minutes later,
with a range that is 6% larger. The residual of the fit is 6 cm in summer and 11 cm in winter.
The largest predicted tide of the coming year is 5.62 m, on the morning of 21 March.
""",
    """\
## Meeting with the pilots
- 18 Dec: met four of the six pilots at the harbour office, for an hour and a half.
- 18 Dec: showed them the storm's chart, and they recognised the early high water at once.
- 18 Dec: heard that the bar has silted since spring, by perhaps 20 cm on its eastern side.
- 18 Dec: went out on the pilot boat, and saw our table read on a phone in the dark.
- 18 Dec: showed them three layouts, and five minutes later they had picked the second.
- 19 Dec: sent the minutes round, and got one correction, about the name of a buoy.
- 19 Dec: asked the dredging firm for its last survey of the bar, and was promised it by Monday.
- 20 Dec: passed the winning layout to scribe, and the Chinese edition's to haiyan.

## What the pilots need
- Always give high water in local time first, with UTC after it in brackets.
- Never round a depth upward: a ship is loaded to the figure that we print.
- Mark every predicted height as predicted, so that nobody takes it for a reading.
- If a surge of more than 50 cm is likely, telephone the duty pilot. Do not rely on mail.
- Keep the table to one screen of a phone, in type that can be read in the dark.
- Send a correction as a whole new table, and never as a list of changes to the old one.
""",
    """\
## Recalibrating the south pier
- 21 Dec: borrowed a level from the port, and spent the morning surveying the quay.
- 21 Dec: measured the sensor's bracket at 13 mm lower than in the survey of 2021.
- 21 Dec: dipped the well by hand through one whole tide, and logged 75 readings.
- 22 Dec: plotted the dips against the sensor, and saw the gap widen as the water cooled.
- 22 Dec: added a temperature term, and the gap fell from 21 mm to 4 mm.
- 22 Dec: reprocessed the last two winters with the new term, which took 50 minutes.
- 23 Dec: sent the figures to the sensor's maker, who confirmed the drift by return.
- 23 Dec: returned the level, and filed the field book's pages with December's raw data.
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
