import { replaced } from './rules/found';
import type { Scope, Secrets } from './secrets';

const [MAX_TEXTS, MAX_LENGTH] = [1000, 500];

/** The texts in which a search found nothing. That holds until another secret is learned. */
const cleanTexts = new WeakMap<Secrets, { learned: number; texts: Set<string> }>();

/** The same as `secrets.text`, for what most records repeat: an address, a title or a header's value. */
export function maskText(text: string, secrets: Secrets, scope: Scope): string {
  if (scope !== 'all' || secrets.onSearched || text.length > MAX_LENGTH) return secrets.text(text, scope);
  const { learned } = secrets.known;
  let clean = cleanTexts.get(secrets);
  if (clean?.learned !== learned || clean.texts.size >= MAX_TEXTS)
    cleanTexts.set(secrets, (clean = { learned, texts: new Set() }));
  if (clean.texts.has(text)) return text;
  const spans = secrets.spansIn(text);
  if (spans.length === 0) clean.texts.add(text);
  return replaced(text, spans, ({ standIn }) => standIn);
}
