/** Finds where a card, params or a result departs from the shape that its version and binding give it. */
import type { Json } from '../../../json/json';
import type { Place } from '../../../model/checks/rule';
import { nameOf } from '../../../model/checks/shape-faults';
import { encodingOf, type Dialect, type Encoding } from '../../bindings/binding';
import type { Verb, Version } from '../../methods';
import type { A2aRule, VersionReporter } from '../rule';
import { CURRENT_CARD, LEGACY_CARD } from './cards';
import * as current from './current';
import * as legacy from './legacy';
import * as legacyProto from './legacy-proto';
import { CARD_SHAPE, PARAMS_SHAPE, RESULT_SHAPE } from './rules';
import { Walk, type Fault, type Shape } from './walk';

const SHAPES = { '1.0': current, '0.3': legacy, '0.3 proto': legacyProto };

interface Method extends Dialect {
  verb: Verb;
}

function faultsIn({ value }: Json, shape: Shape | undefined, encoding: Encoding, rule: A2aRule): Fault[] {
  const walk = new Walk(encoding, rule);
  shape?.(value, walk);
  return walk.faults;
}

export const cardFaults = (card: Json, version: Version): Fault[] =>
  faultsIn(card, version === '1.0' ? CURRENT_CARD : LEGACY_CARD, version, CARD_SHAPE);

export const paramsFaults = (params: Json, method: Method): Fault[] =>
  faultsIn(params, SHAPES[encodingOf(method)].PARAMS[method.verb], encodingOf(method), PARAMS_SHAPE);

export const resultFaults = (result: Json, method: Method): Fault[] =>
  faultsIn(result, SHAPES[encodingOf(method)].RESULTS[method.verb], encodingOf(method), RESULT_SHAPE);

/** Faults in the member that wraps the event are reported under `rule`. */
export const pushFaults = (body: Json, rule: A2aRule): Fault[] => faultsIn(body, current.EVENT, '1.0', rule);

export const follow = (json: Json, path: Fault['path']): Json =>
  path.reduce((place, step) => place.at(step), json);

export function reportFaults(faults: Fault[], payload: Json, place: Place, reporter: VersionReporter): void {
  for (const { rule, path, problem, level } of faults) {
    const at = follow(payload, path);
    reporter.report(rule, `${nameOf(at)} ${problem}.`, place, { at, level });
  }
}
