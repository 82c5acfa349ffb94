import { describe, expect, it } from 'vitest';
import { UsageError } from '../net/usage-error';
import { readCurl } from './curl-command';

const address = 'https://a.test/mcp?x[0]=1&y=%20';

const COMMANDS = {
  'bash, from Chrome': String.raw`curl 'https://a.test/mcp?x\[0\]=1&y=%20' \
  -H 'accept: */*' \
  -H $'x-key: it\'s "a"\u0021' \
  -H 'sec-ch-ua: "Chromium";v="140"' \
  --data-raw $'{"text":"a ^ b\n"}'`,
  'bash, from Firefox': String.raw`curl '${address}' --globoff -X POST -H 'TE: trailers' -H $'x-key: it\'s "a"\041'`,
  'bash, by hand': String.raw`curl -sSX POST\
  -d "{\"id\": $ID}" -H "Mcp-Session-Id: $SESSION" \
  --header "x-key: it's \"a\"!" \
"${address}" | jq -H 'a: b'`,
  cmd: String.raw`curl ^
^"https://a.test/mcp?x^\[0^\]=1^&y=^%^20^" ^
  -H ^"x-key: it's ^\^"a^\^"^!^" ^
  --data-raw ^"^{^

  ^\^"id^\^": 1^}^"`,
  'cmd, by hand': String.raw`curl.exe -X POST ^
-H "x-key: it's \"a\"!" ^
"${address}"`,
  PowerShell: ['curl.exe -X POST', '  -H "x-key: it\'s `"a`"!"', "-d '{''a'':1}'", `'${address}'`].join(
    ' `\n',
  ),
};

describe('readCurl', () => {
  describe.each(Object.entries(COMMANDS))('%s', (_shell, command) => {
    it.each(['\n', '\r\n', ' ', ''])('is read with %j for line breaks', (lineBreak) => {
      expect(readCurl(command.replaceAll('\n', lineBreak))).toEqual({
        address,
        headers: [['x-key', 'it\'s "a"!']],
      });
    });
  });

  it.each([
    '$ curl http://a.test # the server',
    'PS C:\\> curl.exe --url http://a.test',
    '# List the tools\ncurl http://a.test',
    "echo '{}' | curl -d @- http://a.test > out.json",
    'curl -e http://b.test --proxy http://b.test -so out -m5 --data http://b.test http://a.test',
    "curl 'http://a.test' | grep ^data",
    'curl --new-option 5 -H "X-Removed:" http://a.test',
    "curl http://a.test ;\ncurl http://b.test -H 'X-Key: b'",
    "curl http://a.test\ncurl http://b.test -H 'X-Key: b'",
  ])('finds only the address in %j', (command) => {
    expect(readCurl(command)).toEqual({ address: 'http://a.test', headers: [] });
  });

  it.each([
    ['-u zoë:pw', 'Authorization', 'Basic em/Dqzpwdw=='],
    ['-X POST\\-H A:b', 'A', 'b'],
    ['--oauth2-bearer t', 'Authorization', 'Bearer t'],
    ["-u a:b -H 'authorization: Bearer t'", 'authorization', 'Bearer t'],
    ["-b '_ga=s1$o1$g0' --cookie=b=%E2%80%A6", 'Cookie', '_ga=s1$o1$g0; b=%E2%80%A6'],
    ['-sHX-Key:a\\ \\$b', 'X-Key', 'a $b'],
    ["-H 'X-Empty;'", 'X-Empty', ''],
  ])('makes a header of %s', (options, name, value) => {
    expect(readCurl(`curl localhost:3000 ${options}`)).toEqual({
      address: 'localhost:3000',
      headers: [[name, value]],
    });
  });

  it.each([
    ['x -H "Authorization: Bearer $TOKEN"', 'Authorization header has an unexpanded $TOKEN.'],
    ["x -H 'Authorization: Bearer $TOKEN'", 'unexpanded $TOKEN.'],
    ['x -H "A: $(cat token)"', 'unexpanded $(cat token).'],
    ['x ^\n-H "A: %TOKEN%"', 'unexpanded %TOKEN%.'],
    ['x `\n-H "A: $env:token"', 'unexpanded $env:token.'],
    ['${base}/mcp', 'URL has an unexpanded ${base}.'],
    ["x -H 'A: b", 'never closed'],
    ['^"x', 'never closed'],
    ['` "x', 'never closed'],
    ['x -H @headers.txt', 'not a header'],
    ['x -b cookies.txt', 'from a file'],
    ['x -u me', 'no password'],
    ['-X POST', 'no URL'],
  ])('refuses curl %j', (rest, message) => {
    expect(() => readCurl(`curl ${rest}`)).toThrow(UsageError);
    expect(() => readCurl(`curl ${rest}`)).toThrow(message);
  });
});
