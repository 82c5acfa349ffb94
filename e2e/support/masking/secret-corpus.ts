/**
 * Made-up secrets in the forms in which they turn up, and innocent text that resembles them. Model-labelled.
 * Token-shaped values are built when this runs, so that no scanner takes the repository for a leak.
 */

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
export const ALPHANUMERIC = `${LETTERS}${LETTERS.toUpperCase()}0123456789`;
export const HEX = '0123456789abcdef';

let seed = 20_260_728;
export const random = (length, alphabet = ALPHANUMERIC) =>
  Array.from({ length }, () => alphabet[(seed = (seed * 48_271) % 0x7fffffff) % alphabet.length]).join('');

export const base64 = (text) => Buffer.from(text).toString('base64');
const pem = (kind, lines) => [`-----BEGIN ${kind}-----`, ...lines, `-----END ${kind}-----`].join('\n');
const privateKey = (kind, last) => {
  const lines = [random(64, `${ALPHANUMERIC}+/`), random(64), last];
  return [pem(`${kind}PRIVATE KEY`, lines), ...lines];
};

/** Each form is tried with each of the values. `§` marks the secret's place. */
export const filled = (forms, values) =>
  forms.flatMap((form) => values.map((value) => [form.replace('§', () => value), value]));

const PASSWORDS = ['hunter2', 'Tr0ub4dor!x', 'swordfish', 'p@ss-w0rd#9', random(20)];
const KEYS = [random(32), random(40, HEX), `${random(22)}+/${random(19)}=`, 'live-key-48213'];

/** A text, and the secrets in it. */
export const SECRETS = [
  ...filled(
    [
      'DB_PASSWORD=§',
      'DB_PASSWORD="§"',
      "export PGPASSWORD='§'",
      'HOST=db\nMYSQL_PWD=§\nPORT=3306',
      'SMTP_PASS=§ node mail.js',
      'db:\n  user: app\n  password: §\n  port: 5432',
      'password: "§"',
      '  - POSTGRES_PASSWORD=§',
      '- name: DB_PASSWORD\n  value: §',
      'password: |\n  §\nuser: app',
      '[database]\npassword = "§"',
      '[client]\npassword = §\n',
      'spring.datasource.password=§',
      '<db><password>§</password></db>',
      '<user name="app" password="§"/>',
      '<add key="DbPassword" value="§"/>',
      "{'user': 'app', 'password': '§'}",
      '{ user: "app", password: "§" }',
      "'password' => '§',",
      'connect(host="db", password="§")',
      'password: str = "§"',
      'password := "§"',
      '{"user":"app","newPassword":"§"}',
      '{"credentials":{"user":"app","pass":"§"}}',
      '{"name":"DB_PASSWORD","value":"§"}',
      'Server=db;Uid=app;Pwd=§;Encrypt=true',
      'Data Source=db;User ID=app;Password=§',
      'host=db user=app password=§ sslmode=require',
      'level=error msg="login failed" password=§ attempt=2',
      'postgres://app:§@db.internal:5432/shop',
      'redis://:§@cache:6379',
      'mongodb+srv://app:§@cluster.example.net/?retryWrites=true',
      'psql --password § --host db',
      'tool --db-password=§',
      'mysql -u root -p§ shop',
      'curl -u app:§ https://example.com',
      "CREATE USER app WITH PASSWORD '§';",
      "ALTER USER app IDENTIFIED BY '§';",
      "define( 'DB_PASSWORD', '§' );",
      'os.environ.setdefault("DB_PASSWORD", "§")',
      'System.setProperty("db.password", "§");',
      'ENV DB_PASSWORD §',
      'jdbc:oracle:thin:app/§@db:1521/shop',
      '**Password:** §',
      '\x1b[32mpassword\x1b[0m: §',
    ],
    PASSWORDS,
  ),
  ...filled(
    [
      "export API_KEY='§'",
      'OPENAI_API_KEY=§',
      'STRIPE_KEY = "§"',
      'API_KEY_PROD=§',
      'aws_secret_access_key = §',
      '//registry.example.com/:_authToken=§',
      "{'api_key': '§'}",
      '{"token":"§"}',
      '{"credentials":"§"}',
      '{"apiKeys":["§"]}',
      '{\n  "clientSecret":\n    "§"\n}',
      '{"SecretString":"§"}',
      'os.environ["API_KEY"] = "§"',
      'const apiKey = `§`;',
      'auth:\n  token: §',
      'Authorization: Bearer §',
      'sent Bearer § upstream',
      '> X-Api-Key: §\r\n> Accept: */*',
      'Cookie: theme=x; sid=§',
      'Set-Cookie: sid=§; Path=/; HttpOnly',
      "curl -H 'Authorization: Token §' https://example.com",
      'node server.js --api-key §',
      '["server.js","--token","§"]',
      'https://example.com/v1?page=2&access_token=§&x=1',
      'https://example.com/blob?sv=1&sig=§',
      'AccountName=shop;AccountKey=§;EndpointSuffix=example.net',
      'Invalid API key: §',
      'a=&quot;b&quot; token=&quot;§&quot;',
    ],
    KEYS,
  ),
  ...filled(
    ['ENV API_KEY §', '["X-Api-Key","§"]', 'using token § for the call', '{"key":"§"}', '/maps?key=§'],
    KEYS.slice(0, 2),
  ),
  ...filled(['The password is §.', 'machine example.com login app password §'], ['hunter2', 'Tr0ub4dor!x']),
  ...filled(['postgres://user:§@host/db'], ['pa/ss', 'pa?s:s']),
  ...filled(
    ['DB_PASSWORD="§"', "{'password': '§'}"],
    ['a b&c;d', 'päßwörd1', 'correct horse battery staple'],
  ),
  ...filled(['passphrase: §\nuser: app'], ['correct horse battery staple']),
  ...filled(
    ['Authorization: Basic §', '{"auths":{"example.com":{"auth":"§"}}}'],
    [base64('app:Tr0ub4dor!x')],
  ),
  ...filled(['Bearer §'], ['my-secret-token']),
  ...filled(
    ['§', 'found:\n§\nin the file', 'value "§" was refused'],
    [
      `AKIA${random(16, 'ABCDEFGHJKLMNPQRSTUVWXYZ234567')}`,
      `AIza${random(35)}`,
      `SG.${random(22)}.${random(43)}`,
      `xoxb-${random(12, '123456789')}-${random(24)}`,
      ...['sk_live', 'rk_test', 'whsec', 'ghp', 'github_pat', 'npm', 'hf', 'shpat'].map(
        (prefix) => `${prefix}_${random(36)}`,
      ),
      ...['sk', 'sk-ant-api03', 'sk-proj', 'glpat', 'GOCSPX'].map((prefix) => `${prefix}-${random(40)}`),
      ['{"alg":"HS256"}', '{"sub":"1234"}', random(32)]
        .map((part) => Buffer.from(part).toString('base64url'))
        .join('.'),
    ],
  ),
  ...filled(
    ['https://hooks.slack.com/services/T0001/B0001/§', 'https://§@example.com/repo.git'],
    [random(24)],
  ),
  privateKey('', `${random(22)}==`),
  privateKey('RSA ', random(12)),
  privateKey('OPENSSH ', `${random(7)}=`),
];

export const INNOCENT = [
  'api_key=os.environ.get("K")',
  'api_key = os.environ["API_KEY"]',
  'db = connect(password=cfg.db_pw)',
  'client = Client(api_key=api_key, token=token)',
  'self.password = password',
  "define('DB_PASSWORD', getenv('DB_PASSWORD'));",
  'ENV DB_PASSWORD $DB_PASSWORD',
  'UNMASKED-1',
  'jdbc:oracle:thin:@db:1521/shop',
  '| password | string | Required |',
  'client = Client(API_KEY=settings.key, SECRET=load(path))',
  'url = base + "?password="+password',
  'skip = "password=".length',
  'const token = await getToken(user);',
  'const secret = process.env.JWT_SECRET;',
  'let password = newPassword;',
  'token = next_token',
  'if (password === confirm) return token;',
  'if token == expected: pass',
  'function login(user: string, password: string): Token {',
  'interface User {\n  password?: string;\n  apiKey: ApiKey;\n}',
  'class Settings:\n    password: SecretStr\n    api_key: Optional[str] = None',
  'headers: { Authorization: `Bearer ${token}` },',
  'headers = {"Authorization": f"Bearer {token}"}',
  'fetch(url, { credentials: "include" })',
  'url = "/login?password=" + password + "&next=" + next',
  'const f = (token) => token.value;',
  '{ password: hashedPassword, token: user.token }',
  'std::string secret = Vault::read(name);',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parsePrivateKeyFromText(pem);',
  'DB_PASSWORD=${DB_PASSWORD}',
  'export API_KEY="$API_KEY"',
  'TOKEN=$(cat token.txt)',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'password: "{{ vault_password }}"',
  'API_KEY=<your-api-key>',
  'API_KEY=your_api_key_here',
  'OPENAI_API_KEY=sk-...',
  'API_KEY=\nDEBUG=true',
  'PWD=/home/app/project',
  'PASSWORD_FILE=/run/secrets/db',
  'private_key: ~/.ssh/id_ed25519',
  'NODE_ENV=production PORT=3000',
  'postgres://user:${PASSWORD}@host/db',
  'https://example.com/search?code=US&key=name',
  'https://example.com/?author=me&max_tokens=5&page_token=abc123def',
  'https://example.com:8443/users/ann@example.com',
  'https://example.com/@scope/package and ann@example.com',
  'ssh://git@example.com/repo.git',
  '{"dependentRequired":{"password":["confirm_password1"]}}',
  '{"dependencies":{"user":["name"],"password":["confirm_password1"]}}',
  '{"dependencies":{"cookie":"^0.7.1","jsonwebtoken":"9.0.2"}}',
  '{"properties":{"password":{"type":"string"},"credentials":{"type":"object","title":"Account"}},"required":["password","token"]}',
  '{"clientCredentials":{"tokenUrl":"https://example.com/token","scopes":{"read":"Read"}}}',
  '{"progressToken":"a8Fk29Xq7Lm3Zp01","nextPageToken":"Zm9vYmFy0123","maxTokens":100}',
  '{"error":{"code":-32600,"message":"Invalid token: expired"}}',
  '{"errors":{"password":["is too short"],"token":"Token is required"}}',
  '{"password":"Password","hasPassword":"yes","secret":false,"token":null}',
  '{"token":" the","logprob":-0.1}',
  '{"token":"USDC","key":"user:42:profile"}',
  '{"key":"reports/2026/q3-summary-v2.pdf","code":"print(1)"}',
  '{"tokens":["Hello","world"],"token_type":"Bearer"}',
  '{"prompt":"Enter your password:","next":"x"}',
  '{"query":"password=","limit":"10"}',
  '{"publicKey":"MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE"}',
  'The password must be at least 8 characters.',
  'Error: password: must not be empty',
  'Args:\n    password: The password of the user.\n    token: An access token.',
  'Unexpected token: identifier',
  'Use Bearer authentication, or a Bearer token. Basic usage follows.',
  'WWW-Authenticate: Bearer realm="shop", error="invalid_token"',
  'Access-Control-Allow-Credentials: true',
  '  --token TOKEN    The token to use\n  --password <password>',
  'Pass the --api-key option to sign in.',
  'Tests: pass: 12, fail: 0; exit code=1',
  'sk-learn-is-a-library-for-python and npm_config_user_agent_string',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000',
  '<input type="password" name="password" placeholder="Password">',
  pem('CERTIFICATE', [random(64), random(64)]),
  '**bold**, ***both***, **Password:** required',
  '***\n2*3*4 and 2**10, */5 * * * *, src/**/*.ts, {"pattern":"*"}',
];

const inString = (text) => JSON.stringify({ text });
const unicode = (text, pattern) =>
  text.replace(pattern, (found) => `\\u00${found.at(-1).charCodeAt(0).toString(16)}`);
const fromString = (wire) => JSON.parse(wire).text;
const fromBase64 = (wire) => Buffer.from(fromString(wire), 'base64').toString();
const inFile = (text) => `# A file of settings\n\n${text}\n`;

/** The ways in which a text travels: how it is written, and how it is read again. */
export const CARRIERS = {
  stderr: [(text) => `${text}\n`, (wire) => wire],
  'a JSON string': [inString, fromString],
  'JSON in a JSON string': [(text) => inString(inString(text)), (wire) => fromString(fromString(wire))],
  'JSON from Go': [(text) => unicode(inString(text), /[<>&]/g), fromString],
  'JSON from .NET': [(text) => unicode(inString(text), /\\"|['+]/g), fromString],
  'JSON from PHP': [(text) => inString(text).replaceAll('/', '\\/'), fromString],
  base64: [(text) => inString(base64(inFile(text))), fromBase64],
  'base64 in lines': [(text) => inString(base64(inFile(text)).replace(/.{76}/g, '$&\n')), fromBase64],
};
