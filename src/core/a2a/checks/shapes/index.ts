import type { Json } from '../../../json/json';
import { pathText } from '../../../json/path';
import type { Place } from '../../../model/checks/rule';
import { oneLine } from '../../../model/phrases';
import type { Dialect, Verb, Version } from '../../methods';
import type { A2aRule, Reporter } from '../rule';
import * as current from './current';
import { CARD as CURRENT_CARD } from './current-card';
import * as legacy from './legacy';
import { CARD as LEGACY_CARD } from './legacy-card';
import * as legacyRest from './legacy-rest';
import { CARD_SHAPE, PARAMS_SHAPE, RESULT_SHAPE } from './rules';
import { Walk, type Fault, type Form, type Shape } from './walk';

const SHAPES = { '1.0': current, '0.3': legacy, '0.3 REST': legacyRest };

interface Usage extends Dialect {
  verb: Verb;
}

const formOf = ({ version, transport }: Dialect): Form =>
  version === '0.3' && transport === 'http+json' ? '0.3 REST' : version;

function faultsIn({ value }: Json, shape: Shape | undefined, form: Form, rule: A2aRule): Fault[] {
  const walk = new Walk(form, rule);
  shape?.(value, walk);
  return walk.faults;
}

export const cardFaults = (card: Json, version: Version): Fault[] =>
  faultsIn(card, version === '1.0' ? CURRENT_CARD : LEGACY_CARD, version, CARD_SHAPE);

export const paramsFaults = (params: Json, usage: Usage): Fault[] =>
  faultsIn(params, SHAPES[formOf(usage)].PARAMS[usage.verb], formOf(usage), PARAMS_SHAPE);

export const resultFaults = (result: Json, usage: Usage): Fault[] =>
  faultsIn(result, SHAPES[formOf(usage)].RESULTS[usage.verb], formOf(usage), RESULT_SHAPE);

/** `rule` takes the faults of the wrapper. */
export const pushFaults = (body: Json, rule: A2aRule): Fault[] => faultsIn(body, current.EVENT, '1.0', rule);

export const follow = (json: Json, path: Fault['path']): Json =>
  path.reduce((place, step) => place.at(step), json);

export function reportFaults(faults: Fault[], payload: Json, place: Place, reporter: Reporter): void {
  for (const { rule, path, problem, level } of faults) {
    const at = follow(payload, path);
    const subject = oneLine(pathText(at.path.slice(-3)), 80) || 'The body';
    reporter.report(rule, `${subject} ${problem}.`, place, { at, level });
  }
}
