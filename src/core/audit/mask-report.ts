import type { Secrets } from '../capture/masking/secrets';
import type { Report } from './report';

/** Programs go by these, so a secret that is one of their words leaves them alone. */
const OWN_WORDS = /^(connection|rule|level|side|spec|topic|basis|protocol|transport|version)$/;

/** An address may hold a key, and a finding may quote a server that repeats one. */
export const maskReport = (report: Report, secrets: Secrets): Report =>
  JSON.parse(JSON.stringify(report), (key, value: unknown) =>
    typeof value === 'string' && !OWN_WORDS.test(key) ? secrets.text(value) : value,
  ) as Report;
