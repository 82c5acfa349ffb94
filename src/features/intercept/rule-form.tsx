import type { FormEvent, ReactElement } from 'react';
import type { InterceptRule } from '../../core/intercept/api';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { useView } from '../../state/view';
import { Button } from '../../ui/controls/button';
import { Input, Remark, Select } from '../../ui/controls/fields';
import { useClosePopover } from '../../ui/controls/popover';
import { Problem } from '../../ui/layout/pane';
import styles from './rules.module.css';

interface Action {
  label: string;
  effect: string;
  /** The label and the first value of the number that it takes. */
  number?: [label: string, start: string];
}

const ACTIONS: Record<string, Action> = {
  hold: { label: 'Hold', effect: 'The message waits for you, and other calls go on.' },
  delay: { label: 'Delay', effect: 'The message passes late.', number: ['Milliseconds', '2000'] },
  error: { label: 'JSON-RPC error', effect: 'The caller gets this error.', number: ['Code', '-32603'] },
  status: { label: 'HTTP status', effect: 'The client gets this status.', number: ['Status', '503'] },
  drop: { label: 'Drop', effect: 'The message never arrives.' },
  cut: { label: 'Cut the stream', effect: 'The connection breaks off at this message.' },
  duplicate: { label: 'Duplicate', effect: 'The message arrives twice.' },
};

type Repeat = 'always' | 'once' | 'counted';
const REPEATS: [Repeat, string][] = [
  ['always', 'Always'],
  ['once', 'Once'],
  ['counted', 'Several times'],
];

interface Fields {
  filter: string;
  verb: string;
  number: string;
  repeat: Repeat;
  count: string;
}

function fieldsOf({ filter, action, times }: Omit<InterceptRule, 'id'>): Fields {
  const [verb = '', number = ''] = action.split(' ');
  const repeat = times === undefined ? 'always' : times === 1 ? 'once' : 'counted';
  return { filter, verb, number, repeat, count: repeat === 'counted' ? String(times) : '3' };
}

/** It starts from the timeline's filter, whose rows are a preview of what the rule will match. */
export function NewRuleForm(): ReactElement {
  const filter = useView((view) => view.filter);
  return <RuleForm rule={{ filter, action: 'hold' }} onDone={useClosePopover()} />;
}

interface RuleFormProps {
  rule: Omit<InterceptRule, 'id'> & { id?: string };
  onDone: () => void;
}

export function RuleForm({ rule, onDone }: RuleFormProps): ReactElement {
  const [fields, setFields] = useScratch<Fields>(`rule ${rule.id ?? 'new'}`, fieldsOf(rule));
  const { filter, verb, number, repeat, count } = fields;
  const change = (changed: Partial<Fields>): void => setFields({ ...fields, ...changed });
  const { run, error, isRunning } = useRunner();
  const action = ACTIONS[verb]!;

  function submit(event: FormEvent): void {
    event.preventDefault();
    const text = action.number ? `${verb} ${number.trim()}` : verb;
    const times = { always: undefined, once: 1, counted: Number(count) }[repeat];
    run(async () => {
      await (rule.id
        ? engine.changeIntercept(rule.id, filter, text, times)
        : engine.intercept(filter, text, times));
      setFields(undefined);
      onDone();
    });
  }

  return (
    <form className={styles.form} onSubmit={submit}>
      <Input
        label="Messages that match"
        hint="As in the timeline’s filter. The first rule that matches acts."
        placeholder="tool:delete_* kind:request"
        spellCheck={false}
        className={styles.filter}
        value={filter}
        onChange={(value) => change({ filter: value })}
      />
      <div className={styles.pair}>
        <Select
          label="Action"
          options={Object.entries(ACTIONS).map(([value, { label }]) => [value, label])}
          value={verb}
          onChange={(value) => change({ verb: value, number: ACTIONS[value]!.number?.[1] ?? '' })}
        />
        {action.number && (
          <Input
            label={action.number[0]}
            type="number"
            required
            value={number}
            onChange={(value) => change({ number: value })}
          />
        )}
      </div>
      <div className={styles.pair}>
        <Select
          label="How often"
          options={REPEATS}
          value={repeat}
          onChange={(value) => change({ repeat: value })}
        />
        {repeat === 'counted' && (
          <Input
            label="Times"
            type="number"
            min={1}
            required
            value={count}
            onChange={(value) => change({ count: value })}
          />
        )}
      </div>
      <Problem>{error}</Problem>
      <footer>
        <Remark>{action.effect}</Remark>
        <Button type="submit" variant="primary" disabled={isRunning}>
          {rule.id ? 'Apply' : 'Add'}
        </Button>
      </footer>
    </form>
  );
}
