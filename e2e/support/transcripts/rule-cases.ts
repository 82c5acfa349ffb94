import { describe, expect, it } from 'vitest';
import { Transcript } from './transcript';

/**
 * Tests each rule both ways. `cases` holds, by rule id, `trips` and `passes`: each an object of named functions that
 * write a transcript. One that passes must draw no error from any other rule either. `expectMore` can assert more
 * of each case, and is given the ids that it should trip.
 */
export function testRules(rules, cases, expectMore?) {
  async function findingsOf(write, ids) {
    const wire = new Transcript();
    await write(wire);
    const engine = await wire.read();
    expectMore?.(engine, ids, write);
    return engine.findings();
  }
  it('has cases for just these rules', () => {
    expect(Object.keys(cases).sort()).toEqual(rules.map(({ id }) => id).sort());
  });
  describe.each(Object.entries(cases))('%s', (id, { trips, passes }) => {
    it('is tested both ways', () => {
      expect([trips, passes].map((named) => Object.keys(named).length)).not.toContain(0);
    });
    it.each(Object.entries(trips))('trips on %s', async (_, write) => {
      expect((await findingsOf(write, [id])).map(({ rule }) => rule)).toContain(id);
    });
    it.each(Object.entries(passes))('passes %s', async (_, write) => {
      expect(
        (await findingsOf(write, [])).filter(({ rule, level }) => rule === id || level === 'error'),
      ).toEqual([]);
    });
  });
}
