import type { ReactElement } from 'react';
import type { CardView } from '../../core/engine/operations';
import { useScratch } from '../../state/drafts/drafts';
import { showResult } from '../../state/view';
import { LinkButton } from '../../ui/controls/button';
import { Remark } from '../../ui/controls/fields';
import { PartList } from '../../ui/format/part-list';
import { Controls } from './controls';
import { quotedTitle } from './use-task-commands';

/** A card's question and its controls. One that was put to a calling agent gets no Approve, unless the user asks for it. */
export function Answering({ card, isNewest }: { card: CardView; isNewest: boolean }): ReactElement {
  const { id, question, askedOf, controls } = card;
  const [takenOver, takeOver] = useScratch<string | undefined>(`${id} taken over`, undefined);
  const isDelegated = askedOf !== undefined && takenOver !== (question?.id ?? '');
  const { cancel, approve } = controls.effects;
  const offered = isDelegated ? { effects: cancel ? { cancel } : {} } : controls;
  return (
    <>
      {isDelegated && (
        <Remark>
          This question is for the agent behind{' '}
          <LinkButton onClick={() => showResult(askedOf.id)}>{quotedTitle(askedOf)}</LinkButton>.{' '}
          {approve && (
            <LinkButton onClick={() => takeOver(question?.id ?? '')}>Answer in its place</LinkButton>
          )}
        </Remark>
      )}
      {Object.keys(offered.effects).length > 0 ? (
        <Controls card={{ ...card, controls: offered }} isNewest={isNewest} />
      ) : (
        question && <PartList parts={question.parts} />
      )}
    </>
  );
}
