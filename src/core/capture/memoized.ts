import { detached } from '../json/values';

/** A peer chooses the texts, so only so many are remembered, and only short ones. */
const [MAX_TEXTS, MAX_LENGTH] = [500, 200];

/** For a pure function of a text that comes with every call, such as a header's name. Its results must not be changed. */
export function memoized<T>(work: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (text.length > MAX_LENGTH) return work(text);
    let result = results.get(text);
    if (result !== undefined) return result;
    if (results.size >= MAX_TEXTS) results.clear();
    // It may be a slice of a body or an address, which must not outlive its capture.
    const key = detached(text);
    results.set(key, (result = work(key)));
    return result;
  };
}
