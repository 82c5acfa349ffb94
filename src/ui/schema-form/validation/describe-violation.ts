import type { OutputUnit } from '@cfworker/json-schema';
import { keyOfStep } from '../../../core/json-schema/pointer';
import { matchesSeveral } from './root-causes';

const MAX_LENGTH = 160;

/** The validator gives its limits only inside its sentences, so they are read back from there. */
const REWORDINGS: [sentence: RegExp, wording: string][] = [
  [/^Instance type "\w+" is invalid\. Expected "(.*)"\.$/, 'must be of type $1'],
  [/^Instance does not match any subschemas\.$|^.* \(0 matches\)\.$/, 'matches none of its variants'],
  [/^Instance does not match any of \[(.*)\]\.$/, 'must be one of $1'],
  [/^Instance does not match (.*)\.$/, 'must be $1'],
  [/^\S+ is less than or equal to +(\S+)\.$/, 'must be more than $1'],
  [/^\S+ is less than +(\S+)\.$/, 'must be at least $1'],
  [/^\S+ is greater than or equal to +(\S+)\.$/, 'must be less than $1'],
  [/^\S+ is greater than +(\S+)\.$/, 'must be at most $1'],
  [/^\S+ is not a multiple of (\S+)\.$/, 'must be a multiple of $1'],
  [/^(?:String is too short|Array has too few items) \(0 < 1\)\.$/, 'must not be empty'],
  [/^String is too short \(\d+ < (\S+)\)\.$/, 'must have at least $1 characters'],
  [/^String is too long \(\d+ > (\S+)\)\.$/, 'must have at most $1 characters'],
  [/^String does not match pattern\.$/, 'does not match its pattern'],
  [/^String does not match format "(.*)"\.$/, 'must be a valid $1'],
  [/^Array has too few items \(\d+ < (\S+)\)\.$/, 'must have at least $1 items'],
  [/^Array has too many items \(\d+ > (\S+)\)\.$/, 'must have at most $1 items'],
  [/^Duplicate items at indexes (\d+) and (\d+)\.$/, 'items $1 and $2 are the same'],
  [/^False boolean schema\.$/, 'is not allowed'],
];

/** One line, such as "order.lines[0].qty: must be at least 1". */
export function describeViolation(violation: OutputUnit): string {
  const steps = violation.instanceLocation.split('/').slice(1).map(decodeStep);
  const missing = /^Instance does not have required property "(.*)"\.$/s.exec(violation.error)?.[1];
  const path = pathOf(missing === undefined ? steps : [...steps, missing]);
  const line = `${path || 'The value'}: ${missing === undefined ? complaintOf(violation) : 'is required'}`;
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH)}…` : line;
}

function complaintOf(violation: OutputUnit): string {
  const { keyword, error } = violation;
  if (matchesSeveral(violation)) return 'matches more than one of its variants';
  // For these two, the validator's sentence is that of another keyword.
  if (keyword === 'exclusiveMinimum') return error.replace(/^.* (\S+)\.$/, 'must be more than $1');
  if (keyword === 'maxProperties') return error.replace(/^\D*(\d+).*$/, 'must have at most $1 members');
  const rewording = REWORDINGS.find(([sentence]) => sentence.test(error));
  const complaint = rewording ? error.replace(...rewording) : error;
  return keyword === 'type' ? complaint.replaceAll('", "', ' or ') : complaint;
}

const decodeStep = (step: string): string => keyOfStep(decodeURIComponent(step));

const pathOf = (steps: string[]): string =>
  steps.map((step, index) => (index === 0 ? step : /^\d+$/.test(step) ? `[${step}]` : `.${step}`)).join('');
