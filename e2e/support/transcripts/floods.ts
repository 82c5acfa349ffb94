/** The messages that floods are made of. */
import { task } from '../wire';
import { cancel, notice, result } from './mcp-conversations';

const WORDS = [
  'word ',
  '你好 😀',
  'a"b\\c\n',
  '\ud83d',
  '\ude00',
  '\u202e',
  'MASKED-1***',
  'x'.repeat(450),
  '',
];
const word = (n) => WORDS[n % 97] ?? `w${n} `;

const log = (params) => notice('message', { level: 'info', ...params });
export const progress = (params) => notice('progress', { progressToken: 'p', ...params });
export const chunk = (artifact, more) => ({
  artifactUpdate: {
    taskId: 't1',
    contextId: 'c1',
    artifact: { artifactId: 'a', ...artifact },
    append: true,
    ...more,
  },
});
export const saying = (n) => ({ parts: [{ text: word(n) }] });
export const status = (message, more) => ({
  statusUpdate: {
    taskId: 't1',
    contextId: 'c1',
    status: {
      state: 'TASK_STATE_WORKING',
      message: message && { role: 'ROLE_AGENT', contextId: 'c1', ...message },
      ...more,
    },
  },
});
/** Midnight comes after two hundred messages. */
const timeOf = (n) => new Date(Date.UTC(2026, 1, 28, 23, 59, 40, n * 100)).toISOString();

/** Each makes the nth message of a stream. The usual ones come in runs, and the odd ones interrupt those. */
export const MCP = {
  usual: [
    (n) => log({ data: word(n) }),
    (n) => log({ level: 'debug', logger: `l${n}`, data: { msg: word(n), [`k${n}`]: [n / 8, n % 2 > 0] } }),
    (n) => progress({ progress: n }),
    (n) => progress({ progress: n, total: n * 2, message: word(n) }),
    (n) => progress({ progress: n % 50 }),
    (n) => progress({ progress: n, progressToken: 'unknown' }),
    (n) => log({ level: 'loud', data: word(n) }),
    (n) => log({ data: word(n), timestamp: timeOf(n), _meta: { 'com.example/seq': n } }),
  ],
  odd: [
    (n) => progress({ progress: n - 3 }),
    (n) => progress({ progress: 1, total: word(n) }),
    (n) => JSON.stringify(progress({ progress: n })).replace(`:${n}`, ':1e999'),
    (n) => JSON.stringify(log({ data: `w${n}` })).replace('w', '\\x'),
    (n) => JSON.stringify(log({ data: `w${n}` })).replace('w', '\t'),
    (n) => log({ data: `w${n}`, _meta: { '-': n } }),
    (n) => [log({ data: word(n) })],
    () => notice('tools/list_changed'),
    () => cancel(1),
    () => result(1),
  ],
};

export const A2A = {
  usual: [
    (n) => chunk(saying(n)),
    (n) => status({ ...saying(n), messageId: `m${n}` }, { timestamp: timeOf(n) }),
    (n) => chunk({ ...saying(n), artifactId: 'b' }),
    (n) => chunk({ parts: [{ data: { n, word: word(n) } }] }),
    (n) => chunk({ parts: [{ text: word(n) }, { data: { n } }, { text: 'end' }] }),
    (n) => status({ parts: [{ data: { n } }, { text: word(n) }], messageId: word(n + 40) }),
    (n) => status({ ...saying(n % 30), messageId: 'same', metadata: { n } }),
    (n) => status({ ...saying(n >> 4), messageId: `m${n >> 3}` }),
    (n) => status(undefined, { timestamp: timeOf(n) }),
    (n) => status(saying(n), { state: 'TASK_STATE_SUBMITTED' }),
    (n) => chunk({ parts: [{ text: word(n), metadata: { n } }] }, { metadata: { id: `e${n}` } }),
    (n) => chunk({ ...saying(n), artifactId: undefined }),
    (n) => chunk(saying(n), { taskId: 't2' }),
    (n) => chunk(saying(n), { lastChunk: true }),
  ],
  odd: [
    (n) => chunk(saying(n), { append: false }),
    (n) => chunk({ parts: [{ data: { n } }] }),
    (n) => chunk({ parts: [{ text: n }] }),
    (n) => chunk({ parts: [{ text: 'a' }, { text: word(n) }] }),
    () => status(undefined),
    (n) => status(undefined, { timestamp: timeOf(n).replace('T23', 'T25') }),
    (n) => status({ ...saying(n), messageId: `m${n}` }, { state: 'TASK_STATE_INPUT_REQUIRED' }),
    () => ({ task: task('COMPLETED') }),
  ],
};
export const ENDING = {
  statusUpdate: { taskId: 't1', contextId: 'c1', status: { state: 'TASK_STATE_COMPLETED' } },
};
