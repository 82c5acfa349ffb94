import { useEffect, useMemo } from 'react';
import type { CardView } from '../../core/engine/operations';
import { compact } from '../../core/json/text';
import type { Input } from '../../core/net/driver';
import { setDraft, useDraft } from '../../state/drafts';
import { initialValue } from '../../ui/schema-form/initial-value';

export interface Inputs {
  reply: string;
  setReply: (text: string) => void;
  /** The question's form, as JSON text. */
  answer: string;
  setAnswer: (json: string) => void;
  /** The arguments to call again with, as JSON text. */
  values: string;
  setValues: (json: string) => void;
  inputFor: (kind: 'approve' | 'decline' | 'steer') => Input;
}

/** What the user has typed in a card. */
export function useInputs({ id, question, controls: { steering }, actions }: CardView): Inputs {
  const schema = question?.schema;
  const blankAnswer = useMemo(() => initialValue(schema, { withDefaults: true }), [schema]);
  // A server may ask a different question under the same key, which the last answer would not fit.
  const [answer, setAnswer] = useDraft(`${id}/answer/${question?.id}/${JSON.stringify(schema)}`, blankAnswer);
  const [values, setValues] = useDraft(
    `${id}/arguments`,
    steering?.type === 'arguments' ? steering.current : '',
  );

  // The box empties once its text has arrived, so that a refused reply is still there to send again.
  const delivered = actions.findLast(({ outcome }) => outcome === 'delivered');
  const [reply, setReply] = useDraft(`${id}/reply`);
  const [cleared, setCleared] = useDraft(`${id}/reply cleared after`);
  useEffect(() => {
    if (!delivered || delivered.id === cleared) return;
    setCleared(delivered.id);
    if (delivered.input === reply) setDraft(`${id}/reply`, '');
  }, [id, delivered, cleared, reply, setCleared]);

  function inputFor(kind: 'approve' | 'decline' | 'steer'): Input {
    if (steering?.type === 'text') return { type: 'text', text: reply };
    return { type: 'json', text: compact(kind === 'steer' ? values : answer) };
  }

  return { reply, setReply, answer, setAnswer, values, setValues, inputFor };
}
