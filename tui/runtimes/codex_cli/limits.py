"""What was measured on the real program. .ci/test_codex_cli.py checks the limits against it."""

CHECKED_VERSION = "0.177.3"

CHAIN_BYTES = 32_768
#: Its own limits are in "tokens", but it never counts any: it divides bytes by this.
BYTES_PER_TOKEN = 4
SUMMARY_BYTES = 2_500 * BYTES_PER_TOKEN
OLDER_SUMMARY_BYTES, OLDER_SUMMARY_UNTIL = 5_000 * BYTES_PER_TOKEN, (0, 131)
#: The last version seen to list skills with their descriptions by default.
DESCRIBED_SKILLS_UNTIL = (0, 172)

#: That of the default model, and of one that it does not know.
WINDOW = 272_000
USABLE_PERCENT = 95
SKILL_PERCENT = 2
MOST_SKILL_TOKENS = 10_000
SKILL_NAME_LENGTH = 64
SKILL_DESCRIPTION_LENGTH = 1_024
SKILL_DEPTH = 6
#: Past this, the table of the skills' folders is charged to the list's budget.
FREE_TABLE_BYTES = 142
#: Those that it installs for itself and lists, with the lengths of their descriptions.
BUNDLED_SKILLS = {"imagegen": 570, "openai-docs": 624, "skill-creator": 106, "skill-installer": 225}

# In o200k tokens, with the default model.
SYSTEM_TOKENS = 3_470
TOOL_TOKENS = 4_820
#: These two name a folder several times: the tokens of the rest, and how often.
SURROUNDINGS = 1_575, 8
MEMORY_INSTRUCTIONS = {"v1": (1_510, 11), "v2": (480, 0)}
SKILL_INTRODUCTION_TOKENS = 70
BUILT_IN_ROLE_TOKENS = 470
