import type { Check, CheckContext } from '../../model/checks/check';
import { Agents } from './agents';
import { BODIES } from './bodies';
import { CARDS } from './cards';
import { CHUNKS } from './chunks';
import { DECLARATIONS } from './declarations';
import { Dispatcher } from './dispatcher';
import { ENDINGS } from './endings';
import { ENVELOPES } from './envelopes';
import { ERRORS } from './errors';
import { LISTINGS } from './listings';
import { PARALLEL_STREAMS } from './parallel-streams';
import { PAYLOADS } from './payloads';
import { PUSHES } from './pushes';
import { REPLIES } from './replies';
import { SECURITY } from './security';
import { STREAMS } from './streams';
import { VERSIONS } from './versions';

const SETS = [
  PAYLOADS,
  CARDS,
  SECURITY,
  VERSIONS,
  DECLARATIONS,
  ENVELOPES,
  BODIES,
  STREAMS,
  PARALLEL_STREAMS,
  CHUNKS,
  ENDINGS,
  REPLIES,
  LISTINGS,
  ERRORS,
  PUSHES,
];

export const A2A_RULES = SETS.flatMap(({ rules }) => rules);

export function createA2aChecks(base: CheckContext): Check[] {
  const context = { ...base, agents: new Agents() };
  return [
    new Dispatcher(
      context,
      SETS.map((set) => set.create(context)),
    ),
  ];
}
