import { maskRecord } from '../capture/masking/mask-record';
import { Secrets } from '../capture/masking/secrets';
import type { Model } from '../model/model';
import type { Report } from './report';

/** Programs go by these, so a secret that is one of their words leaves them alone. */
const OWN_WORDS = /^(connection|rule|level|side|spec|topic|basis|protocol|transport|version)$/;

/** An address may hold a key, and a finding may quote a server that repeats one. */
export function maskReport(report: Report, source: Secrets | Model): Report {
  const secrets = source instanceof Secrets ? source : new Secrets();
  if (!(source instanceof Secrets)) {
    for (const { record } of source.connections.values()) maskRecord({ ...record, at: 0 }, secrets);
    for (const { request } of source.exchanges.values())
      if (request.probe !== undefined) maskRecord(request, secrets);
  }
  return JSON.parse(JSON.stringify(report), (key, value: unknown) =>
    typeof value === 'string' && !OWN_WORDS.test(key) ? secrets.text(value) : value,
  ) as Report;
}
