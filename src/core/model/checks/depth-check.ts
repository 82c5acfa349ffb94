import { isDeeperThan, MAX_DEPTH } from '../../json/values';
import type { Check, CheckContext } from './check';
import type { Rule } from './rule';

export const TOO_DEEP: Rule = {
  id: 'nested-too-deeply',
  level: 'note',
  side: 'sender',
  scope: 'Any',
  summary: `JSON is nested no more than ${MAX_DEPTH} levels deep, which is as far as Wirelens builds forms and checks schemas.`,
  fix: 'Flatten it. Many parsers have a limit too.',
  spec: 'https://www.rfc-editor.org/rfc/rfc8259#section-9',
};

export const depthCheck = ({ report }: CheckContext): Check => ({
  frame(place) {
    // Each level takes two characters.
    if ((place.frame.text?.length ?? 0) <= 2 * MAX_DEPTH) return;
    const isTooDeep = place.contents.some((decoded) =>
      isDeeperThan(
        MAX_DEPTH,
        (decoded.type === 'message' ? decoded.envelope.json : 'json' in decoded ? decoded.json : undefined)
          ?.value,
      ),
    );
    if (isTooDeep)
      report(
        TOO_DEEP,
        `It is nested over ${MAX_DEPTH} levels deep, so parts of it are shown only as text.`,
        place,
      );
  },
});
