"""What the demo's agents know at the start, and their first notes. All of it is invented."""

LEAD_PAD = """\
# Harbour tide survey

## Rules
- Never deploy on a Friday.
- Always report heights in metres above chart datum.
- 时间一律用 UTC。

## Now
- Compare the north pier gauge with the printed tables.
- scout owns the gauge API; scribe owns the weekly report.
- The import job runs with 4 workers.

## Gauge API
- **Endpoint**: `/v2/stations/{id}/readings`, paged by a `cursor` field, 500 readings a page.
- **Auth**: a bearer token that lasts one hour, renewed by `survey/auth.py`.
- **Gaps**: a missing reading comes back as `null`, and a flooded sensor as `-9999`.
- **History**: readings go back to March 2019 at the north pier, and to 2021 elsewhere.
- **Docs**: the field list is at https://example.org/gauges/fields, with worked examples.
- Do not request more than seven days at once.

## Stations
| Station | Id | Sensor | Offset from datum |
|---|---|---|---|
| North pier | 17 | radar | +0.42 m |
| South pier | 42 | pressure | +0.38 m |
| Lock gate | 51 | float | −0.07 m |
| Outer buoy | 63 | satellite | none: it reports height directly |

## Done in November
- 3 Nov: set up the import job and loaded five years of north pier readings.
- 7 Nov: found a 14-minute clock drift at the lock gate, and corrected the archive.
- 12 Nov: rebuilt the harmonic fit with 37 constituents; the residual fell to 6 cm.
- 18 Nov: lost a day to a silent unit change in the buoy feed. Always check the `unit` field first.
- 20 Nov: compared the radar and the float at spring tide; they agreed to within 3 cm.
- 22 Nov: sent the harbour office a first chart of surge events, and got two pages of questions.
- 24 Nov: moved the charts from PNG to SVG, which cut the report to a third of its size.
- 29 Nov: archived the raw October files to cold storage and verified the checksums.
- 30 Nov: wrote up the month: 99.2% of readings arrived, with one outage of five hours at the buoy.

## Storm surge method
The surge is the reading less the predicted tide. A three-hour running mean takes out the seiche
in the inner basin, whose period is about 40 minutes. A surge counts as an event when it stays
above 30 cm for two hours, and events less than a day apart are joined into one. Wind and air
pressure come from the airfield, six kilometres inland, and explain about two thirds of the surge.
The rest follows the river, which lags heavy rain in the hills by a day and a half.
"""

LEAD_IDENTITY = """\
I lead the harbour tide survey. I delegate early and check units twice.

I write for the harbour office, who want one number and its margin, not the method.
"""

#: Name, description, content.
LEAD_KNOWLEDGE = (
    (
        "gauge-api-limits",
        "The gauge API allows 60 requests a minute.",
        "The limit is per token, not per station. Past it the API answers 429.",
    ),
    (
        "gauge-api-retry",
        "The gauge API answers 429 past 60 requests a minute.",
        "The `Retry-After` header gives the pause in seconds. Three tries have been enough.",
    ),
    (
        "harmonic-fit",
        "How the tide is predicted from 37 constituents.",
        "A least-squares fit over 19 months. M2 and S2 carry nine tenths of the range.",
    ),
    ("潮位基准", "所有潮位以海图基准面为准。", "海图基准面在平均海面以下 2.31 米。"),
    (
        "report-layout",
        "The weekly report: one page, chart first.",
        "Then the highest and lowest water, any surge events, and sensor outages.",
    ),
)

SKILLS = (
    ("fetch-readings", "Download a station's readings for a date range.", "1. Renew the token."),
    ("plot-residuals", "Chart a gauge against its predicted tide.", "1. Align both series in UTC."),
)

#: The older generation's agents. Name, mission, pad, identity, codex entries, cap.
AVATARS = (
    (
        "scout",
        "Own the gauge API and watch the sensors.",
        "## Now\n- Watch the outer buoy for dropouts.\n- Source: https://example.org/gauges\n",
        "I know the gauge API, and I distrust any reading that is exactly zero.\n",
        (
            ("Buoy dropouts", "The outer buoy drops out in swell.", "Gaps last under an hour."),
            ("Buoy battery", "The outer buoy drops out on low battery.", "It is solar powered."),
            ("Radar spray", "Spray fools the north pier radar.", "Spikes of a metre or more."),
        ),
        20,
    ),
    (
        "scribe",
        "Write the weekly report.",
        "## Now\n- Draft the report for week 50.\n",
        "I write the weekly report, in plain words.\n",
        (
            ("Chart colours", "Chart colours: blue for readings.", "Predictions are grey."),
            ("Chart axes", "Chart axes: metres and UTC.", "The height axis starts at datum."),
            ("Mailing list", "Who gets the report.", "The harbour office and the pilots."),
            ("Deadline", "The report is due on Monday.", "By nine, local time."),
            ("Glossary", "Words that readers find hard.", "Datum, seiche, residual."),
        ),
        6,
    ),
)

CALLS_PER_DAY = {"lead": 140, "scout": 60, "scribe": 9}
#: Days ago, and the summary.
MOLTS = (
    (9.0, "The import job runs, and the north pier is loaded.\n\nNext: the harmonic fit."),
    (2.0, "The fit is within 6 cm.\n\nThe harbour office wants surge events first in the report."),
)
#: An entry of the lead's, and how many days ago it was last read.
READS = (("harmonic-fit", 2), ("gauge-api-limits", 0.2), ("report-layout", 5))
SEARCHES = (
    ("gauge API field list", "https://example.org/gauges/fields"),
    ("harbour tide tables December", "https://example.org/tides"),
)
MAIL = (
    ("lead", "scout", "Watch the outer buoy"),
    ("scout", "lead", "Buoy is back"),
    ("scout", "lead", "South pier reads low"),
    ("lead", "scribe", "Figures for week 50"),
)
TURNS = (
    ("lead", "user", "Carry on with the survey.\n\nAlways give the pilots times in local time."),
    ("lead", "assistant", "I will compare the north pier gauge with the tables first."),
    ("scout", "user", "Watch the outer buoy."),
)

#: Agent, then the note that it adds to its pad.
NOTES = (
    ("lead", "12 Dec: retried the import twice, and it is fine now."),
    ("lead", "From now on, keep the raw files for 90 days."),
    ("scout", "Waiting for the buoy to answer, back in a minute."),
    ("lead", "Never deploy on a Friday, because nobody watches the import at the weekend."),
    ("lead", "The import job runs with 8 workers."),
    ("scout", "The south pier pressure sensor reads 2 cm low in cold water."),
    ("lead", "Let me look at the lock gate numbers right now."),
    ("lead", "The harmonic fit needs 19 months of readings to separate S2 from K2."),
)
STATIONS = ("north pier", "south pier", "lock gate", "outer buoy")
