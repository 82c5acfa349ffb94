import { startFront, USERS } from '../../servers';
import { serve, startEngine } from './engine';

export const FIRST = [['Authorization', USERS.first]];
export const SECOND = [['Authorization', USERS.second]];

/** A real server behind a front with these options. */
export const fronted = async (starting, options = {}) =>
  serve(startFront({ replicas: [(await serve(starting)).url], ...options }));

/** Connects, lets `before` do some work, and audits. */
export async function audited({ url }, { headers = [], pins = {}, before, ...options } = {}) {
  const app = startEngine();
  const { connection } = await app.engine.connect(url, headers, pins);
  await before?.(app, connection.id);
  await app.engine.audit(connection.id, options);
  const report = await app.engine.report(connection.id);
  const [server] = report.servers;
  return {
    ...app,
    ...server,
    report,
    answers: Object.fromEntries(server.questions.map(({ topic, answer }) => [topic, answer])),
    /** The audit's own findings, by rule. */
    levels: Object.fromEntries(
      report.findings
        .filter(({ rule }) => rule.startsWith('audit-'))
        .map(({ rule, level }) => [rule.slice('audit-'.length), level]),
    ),
    cell: (name) => server.transports.find(({ aspect }) => aspect === name).endpoint,
  };
}

export const withTask = async ({ message, until }, connection) =>
  until(await message(connection, 'quote'), { state: 'completed' });
