import type { Report } from '../../audit/report';
import { inert } from '../../model/inert';
import { placeOf } from './finding-items';
import { mutedText, unverified } from './outline';

export interface TestCase {
  name: string;
  /** Only an error fails, as with the exit status. */
  outcome?: 'failure' | 'skipped' | undefined;
  message: string;
  detail?: string;
  milliseconds?: number;
}

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escaped = (text: string): string =>
  inert(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function caseText(suite: string, { name, outcome, message, detail = '', milliseconds }: TestCase): string {
  const body = outcome
    ? `<${outcome} message="${escaped(message)}">${escaped(detail)}</${outcome}>`
    : `<system-out>${escaped(`${message}\n${detail}`.trim())}</system-out>`;
  const time = milliseconds === undefined ? '' : ` time="${(milliseconds / 1000).toFixed(3)}"`;
  return `    <testcase classname="${escaped(suite)}" name="${escaped(name)}"${time}>${body}</testcase>`;
}

export function suiteText(name: string, cases: TestCase[]): string[] {
  const count = (kind: string): number => cases.filter(({ outcome }) => outcome === kind).length;
  return [
    `  <testsuite name="${escaped(name)}" tests="${cases.length}" failures="${count('failure')}" skipped="${count('skipped')}">`,
    ...cases.map((each) => caseText(name, each)),
    '  </testsuite>',
  ];
}

export const suitesText = (suites: string[]): string =>
  ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites name="wirelens">', ...suites, '</testsuites>'].join(
    '\n',
  );

export function junitText({ findings, notObservable, muted, servers, unchecked = [] }: Report): string {
  const findingCases = findings.map((finding): TestCase => ({
    name: `${finding.rule} (${finding.side}, ${finding.connection})`,
    outcome: finding.level === 'error' ? 'failure' : undefined,
    message: `${finding.level}: ${finding.message}`,
    detail: [
      `${placeOf(finding)}; count ${finding.count}`,
      ...(finding.others ?? []).map((other) => `Also: ${other.message} (${placeOf(other)})`),
      `Fix: ${finding.fix}`,
      finding.spec,
    ].join('\n'),
  }));
  const unseen = notObservable.map(({ rule, connection, reason }): TestCase => ({
    name: `${rule} (${connection})`,
    outcome: 'skipped',
    message: reason,
  }));
  const silenced = muted.map((each): TestCase => ({
    name: `${each.rule} (muted)`,
    outcome: 'skipped',
    message: mutedText(each),
  }));
  const certificates = unverified(servers).map((text): TestCase => ({
    name: text,
    outcome: 'skipped',
    message: text,
  }));
  const isErrorMuted = muted.some((each) => each.findings.some(({ level }) => level === 'error'));
  const clean = findings.some(({ level }) => level === 'error')
    ? []
    : [{ name: isErrorMuted ? 'Every error is muted' : 'No finding is an error', message: '' }];
  const audits = servers.flatMap(({ name, routing, questions, migration = [] }) =>
    suiteText(`audit of ${name}`, [
      ...[{ ...routing, question: 'Can any replica take any request?' }, ...questions].map(
        ({ question, basis, answer, reason }): TestCase => ({
          name: question,
          outcome: basis === 'not observable' ? 'skipped' : undefined,
          message: `${answer}${basis === 'inferred' ? ' (inferred)' : ''}: ${reason}`,
        }),
      ),
      ...migration.map(({ id, obstacle, remedy }) => ({
        name: `migration: ${id}`,
        message: obstacle,
        detail: remedy,
      })),
    ]),
  );
  const missed = unchecked.map(({ name, reason }): TestCase => ({
    name,
    outcome: 'failure',
    message: reason,
  }));
  return suitesText([
    ...suiteText('findings', [...findingCases, ...unseen, ...silenced, ...certificates, ...clean]),
    ...audits,
    ...(missed.length > 0 ? suiteText('not checked', missed) : []),
  ]);
}
