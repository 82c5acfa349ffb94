import { maskRecord } from '../capture/masking/mask-record';
import { Secrets } from '../capture/masking/secrets';
import type { Model } from '../model/model';
import type { Report } from './report';

/** An address may hold a key, and a finding may quote a server that repeats one. */
export function maskReport(report: Report, model: Model): Report {
  const secrets = new Secrets();
  for (const { record } of model.connections.values()) maskRecord({ ...record, at: 0 }, secrets);
  for (const { request } of model.exchanges.values())
    if (request.probe !== undefined) maskRecord(request, secrets);
  return JSON.parse(JSON.stringify(report), (_, value: unknown) =>
    typeof value === 'string' ? secrets.text(value) : value,
  ) as Report;
}
