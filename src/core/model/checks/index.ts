/** The rules that hold in either protocol. */
import { jsonOf } from '../../framing/decode';
import { isDeeperThan, MAX_DEPTH } from '../../json/values';
import { REACH } from '../interventions/intervention';
import type { RuleSet } from './check';
import type { Rule } from './rule';
import { BUFFERED, BUFFERING } from './timing/buffering';
import { FRAMES_AFTER_CANCEL } from './timing/late-frames';
import { CALL_STALLED } from './timing/stalls';

const TOO_DEEP: Rule = {
  id: 'nested-too-deeply',
  level: 'note',
  side: 'sender',
  scope: 'Any',
  summary: `JSON is nested no more than ${MAX_DEPTH} levels deep, which is as far as Wirelens builds forms and checks schemas.`,
  fix: 'Flatten it. Many parsers have a limit too.',
  spec: 'https://www.rfc-editor.org/rfc/rfc8259#section-9',
  survives: REACH.content,
};

const NESTING: RuleSet = {
  rules: [TOO_DEEP],
  create: ({ report, trail }) => ({
    frame(place) {
      const { text = '' } = place.frame;
      // Each level takes two characters.
      if (text.length <= 2 * MAX_DEPTH) return;
      trail(place, text, () => {
        if (place.contents.some((decoded) => isDeeperThan(MAX_DEPTH, jsonOf(decoded)?.value)))
          report(
            TOO_DEEP,
            `It is nested over ${MAX_DEPTH} levels deep, so parts of it are shown only as text.`,
            place,
          );
      });
    },
  }),
};

export const RULE_SETS = [BUFFERING, NESTING];

/** The last two have no `RuleSet`: they are about operations, so the `ConnectionReader` feeds their checks with rows. */
export const TIMING_RULES = [BUFFERED, FRAMES_AFTER_CANCEL, CALL_STALLED];

export const COMMON_RULES = [...TIMING_RULES, TOO_DEEP];
