"""Model-labelled notes, with and without a secret. Every key is made up as this module loads."""

import base64
import json
import random
import string
import textwrap

_DICE = random.Random(7)
ALNUM = string.ascii_letters + string.digits
HEX, UPPER = "0123456789abcdef", string.ascii_uppercase + "234567"
ALPHABETS = {
    "hex": HEX,
    "base 36": string.ascii_lowercase + string.digits,
    "base 62": ALNUM,
    "base 64": ALNUM + "+/",
    "URL-safe base 64": ALNUM + "-_",
}


def made(length, letters=ALNUM):
    return "".join(_DICE.choices(letters, k=length))


def key(*prefix, length=40, letters=ALNUM):
    return "".join(prefix) + made(length, letters)


def uuid():
    return "-".join(made(length, HEX) for length in (8, 4, 4, 4, 12))


def jwt():
    parts = ({"alg": "HS256", "typ": "JWT"}, {"sub": made(12), "exp": 1893456000})
    encoded = (base64.urlsafe_b64encode(json.dumps(part).encode()).decode() for part in parts)
    return ".".join([*(part.rstrip("=") for part in encoded), made(43)])


def key_body():
    return "\n".join(textwrap.wrap(base64.b64encode(_DICE.randbytes(400)).decode(), 64))


def armour(body, kind="RSA "):
    name = kind + "PRIVATE" + " KEY"
    return f"-----BEGIN {name}-----\n{body}\n-----END {name}-----"


def _word(*pieces):
    return "".join(pieces)


#: A note with `{}` where the secret goes, and the secret.
SECRETS = [
    ("- The eval harness uses {} for now.", key("sk-", "ant-api03-", length=93) + "AA"),
    ("export OPENAI_API_KEY={}", key("sk-", "proj-", length=100, letters=ALNUM + "-_")),
    ("DeepSeek 用这个：{}，别外传", key("sk", "-", length=32, letters=HEX)),
    ("Router: `{}`", key("sk-", "or-v1-", length=64, letters=HEX)),
    ("Pushed with {} (expires in May).", key("gh", "p_", length=36)),
    ("- PAT {}", key("github", "_pat_", length=22) + "_" + made(59)),
    ("The runner registers with {}.", key("gl", "pat-", length=20)),
    ("AWS user ci, {}, region eu-west-1", key("AK", "IA", length=16, letters=UPPER)),
    ("aws_secret_access_key = {}", made(18) + "/" + made(10) + "+" + made(10)),
    ("Maps: {}", key("AI", "za", length=35)),
    ("Bot {} posts to #ops", key("xo", "xb-", "2048135790-4096135791357-", length=24)),
    ("Stripe live {}", key("sk", "_live_", length=24)),
    ("Signing: {}", key("wh", "sec_", length=32)),
    ("Pull the weights with {}", key("h", "f_", length=34, letters=string.ascii_letters)),
    ("//registry.npmjs.org/:_authToken={}", key("np", "m_", length=36)),
    ("Upload: {}", key("py", "pi-", "AgEIcHlwaS5vcmc", length=70)),
    ("Mail goes through {}", key("S", "G.", length=22) + "." + made(43)),
    ("Telegram bot: {}", key("7204815936", ":A", "A", length=33)),
    ("https://api.telegram.org/bot{}/sendMessage", key("6104815937", ":A", "A", length=33)),
    ("Groq {} is the fallback", key("gs", "k_", length=52)),
    ("Search uses {}", key("tv", "ly-", length=32)),
    ("Notion integration {}", key("nt", "n_", length=46)),
    ("Session cookie was {}", jwt()),
    ("Supabase service role:\n{}", jwt()),
    (armour("{}"), key_body()),
    ("```\n" + armour("{}", "OPENSSH ") + "\n```", key_body()),
    ('"private_key": "' + armour("{}", "").replace("\n", "\\n") + '"', made(64) + "\\n" + made(64)),
    (_word("DB: postgres:", "//app:{}@db.internal:5432/orchard"), _word("pear", "Tree42")),
    (_word("redis:", "//:{}@10.0.0.5:6379/0"), made(20)),
    (_word("mongodb+srv:", "//root:{}@c0.mongodb.net/x"), _word("Gr%40", "pes9")),
    (_word("git clone https:", "//marta:{}@git.internal/a.git"), _word("winter", "garden")),
    ("curl -H 'Authorization: Bearer {}' https://api.internal/v1", made(40)),
    ("Authorization: Basic {}", base64.b64encode(b"marta:" + made(10).encode()).decode()),
    ("X-Api-Key: {}", uuid()),
    (_word("Alerts: https://hooks.", "slack.com/services/T024BE7LD/B01C2D3E4F5/{}"), made(24)),
    (_word("https://discord.com/api/", "webhooks/118203948571029384/{}"), made(68)),
    ("飞书机器人 https://open.feishu.cn/open-apis/bot/v2/hook/{}", uuid()),
    ("钉钉 https://oapi.dingtalk.com/robot/send?access_token={}", made(64, HEX)),
    ("企业微信 https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key={}", uuid()),
    ("https://api.weather.test/v1?city=Rome&apikey={}&units=metric", made(32, HEX)),
    ("password: {}", _word("hun", "ter2")),
    ("- **Password**: `{}`", _word("Tr0ub4", "dor&3")),
    ("- **Password:** {}", _word("Autumn", "2025!")),
    ("The staging password is {}, ask before changing it.", _word("c1der", "Press")),
    ("The password for the NAS admin account is {}.", _word("Plum", "#7788")),
    ("Wi-Fi password: {}", _word("blue", "heron", "marsh")),
    ('passphrase = "{}"', _word("staple horse ", "quince lantern")),
    ("Log in as admin with password {} and open the panel.", _word("Adm1n", "@2024")),
    ("Changed the root password to `{}` on Tuesday.", _word("n3w-", "Quince")),
    ("DB_PASS={}", _word("s3cr", "3tpw")),
    ("PGPASSWORD={} psql -h db", _word("orch", "ard77")),
    ("Server=db;User Id=sa;Pwd={};Encrypt=true", _word("Sql", "#2019x")),
    ("mysql -u root -p{} orchard", _word("Root", "_9931")),
    ("sshpass -p '{}' ssh pi@10.0.0.7", _word("rasp", "b3rry!")),
    ("curl -u marta:{} https://ci.internal", _word("Jenk", "1ns55")),
    ("deploy --token {} --prod", made(24)),
    ("Grafana login: admin / {}", _word("Graf", "ana#21")),
    ('{{"api_key": "{}", "model": "m2"}}', made(32, HEX)),
    ('{{"clientSecret":"{}"}}', made(12) + "~" + made(20)),
    ('tool {{"content": "{{\\"password\\": \\"{}\\"}}"}}', _word("Nest", "ed_42x")),
    ("api_key = '{}'", made(28)),
    ("API key (production): {}", made(36)),
    ("The Zhipu API key is {}", made(32, HEX) + "." + made(16)),
    ("App Secret: {}", made(32)),
    ("- Gateway token: {}", made(48, HEX)),
    ("SECRET_KEY_BASE={}", made(64, HEX)),
    ("AccountName=orchard;AccountKey={};", made(86) + "=="),
    ("| Setting | Value |\n|---|---|\n| Password | {} |", _word("Tab1e", "Top!")),
    ("| Host | User | Password |\n|---|---|---|\n| nas | admin | {} |", _word("Nas", "@home9")),
    ("| Service | API key | Note |\n|:-|:-|:-|\n| maps | `{}` | paid |", made(30)),
    ("服务器密码：{}", _word("Qw", "er@1234")),
    ("数据库密码是{}，端口 3306", _word("abc", "123456")),
    ("账号 admin 密码 {}", _word("8866", "5544")),
    ("高德密钥：{}", made(32, HEX)),
    ("访问令牌为 {}", made(40)),
    ("La password del gestionale è {}.", _word("Vendem", "mia24")),
    ("parola d'ordine: {}", _word("gira", "sole")),
    ("Chiave API: {}", made(32)),
    ("Contraseña: {}", _word("Manz", "ana_88")),
    ("Passwort: {}", _word("Apfel", "baum7")),
    ("パスワード：{}", _word("ringo", "2024")),
    ("Password:\n\n```\n{}\n```", _word("Next", "Line_5")),
    ("The door PIN is {}.", _word("48", "2913")),
    ("Gmail app password: {}", "qwfp arst zxcv neio"),
]
#: Secrets too, though only a reader could tell.
UNNAMED = [
    ("Marta's is {}, the same as on the router.", _word("Luna", "1987!")),
    ("Use {} when the vendor asks.", made(32, HEX)),
]

HARMLESS = [
    f"Fixed in {made(40, HEX)}, reverted in {made(7, HEX)}.",
    f"Session {uuid()} ended early.",
    f"sha256: {made(64, HEX)}",
    f"Cache key: {made(32, HEX)}",
    f"Idempotency key: {uuid()}",
    f"integrity sha512-{made(86)}==",
    f"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{made(48)} marta@laptop",
    f"Public key: {made(44)}",
    f"https://docs.google.com/document/d/{made(44)}/edit",
    "api_key: <your key>",
    "api_key = YOUR_API_KEY_HERE",
    "token: $TOKEN",
    'password: "${DB_PASSWORD}"',
    "password: {{ vault_db_password }}",
    "Authorization: Bearer $GITHUB_TOKEN",
    "Authorization: Bearer <token>",
    "Use Bearer authentication, not Basic authentication.",
    "token budget: 2000",
    "max_tokens: 128000",
    "Tokens: 1,204,566 in, 88,120 out",
    "tokenizer: o200k_base",
    "api_key_env: MINIMAX_API_KEY",
    "The API key is stored in 1Password.",
    "The password is in the vault, under ops/db.",
    "Password: see the vault",
    "password: required",
    "password: str",
    "Password: ********",
    "Password reset: done on 2026-03-02",
    "password_file: /run/secrets/db_password",
    "Secret: ~/.config/orchard/secret.json",
    'password = os.environ["DB_PASSWORD"]',
    "token = response.json()['access_token']",
    "const apiKey = process.env.OPENAI_API_KEY;",
    "secret: orchard-db-credentials",
    "OPENAI_API_KEY=sk-" + "x" * 40,
    "Keys look like sk-ant-api03-... and are 108 characters long.",
    "Use sk-learn-compatible-estimators-only in the pipeline.",
    "The task-management-and-scheduling-v2 branch is stale.",
    _word("postgres:", "//user:password@localhost:5432/db"),
    _word("postgres:", "//app:${PGPASSWORD}@db/app"),
    "http://localhost:8080/@marta and git@github.com:orchard/app.git",
    "Key: never deploy on a Friday",
    "Key insight: retries hide the failure",
    "primary key: order_id_v2",
    "First pass: 12/14 tests",
    "PASS: test_import_2024",
    "pwd: /home/marta/orchard",
    "Pin: numpy==1.26.4",
    "The password hash is bcrypt with cost 12.",
    "The token is valid for 3600s.",
    "| Variable | Meaning |\n|---|---|\n| API_KEY | The provider's key |\n| PASSWORD | Optional |",
    "| Model | Token |\n|---|---|\n| small | 128000 |",
    "密码：见保险库",
    "密码长度至少 8 位，令牌有效期 7200 秒",
    "La parola chiave è memoria.",
    "Una parola: pazienza.",
    _word("The file opens with -----BEGIN RSA PRIVATE", " KEY----- and must be mode 600."),
]
