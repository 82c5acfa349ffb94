import { describe, expect, it } from 'vitest';
import { Transcript } from './transcript';

async function findingsOf(write) {
  const wire = new Transcript();
  await write(wire);
  return (await wire.read()).findings();
}

/**
 * Tests each rule both ways. `cases` holds, by rule id, `trips` and `passes`: each an object of named functions that
 * write a transcript. One that passes must draw no error from any other rule either.
 */
export function testRules(rules, cases) {
  it('has cases for just these rules', () => {
    expect(Object.keys(cases).sort()).toEqual(rules.map(({ id }) => id).sort());
  });
  describe.each(Object.entries(cases))('%s', (id, { trips, passes }) => {
    it('is tested both ways', () => {
      expect([trips, passes].map((named) => Object.keys(named).length)).not.toContain(0);
    });
    it.each(Object.entries(trips))('trips on %s', async (_, write) => {
      expect((await findingsOf(write)).map(({ rule }) => rule)).toContain(id);
    });
    it.each(Object.entries(passes))('passes %s', async (_, write) => {
      expect((await findingsOf(write)).filter(({ rule, level }) => rule === id || level === 'error')).toEqual(
        [],
      );
    });
  });
}
