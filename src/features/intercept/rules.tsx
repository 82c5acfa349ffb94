import { Plus, X } from 'lucide-react';
import { useRef, useState, type ReactElement } from 'react';
import type { InterceptsView } from '../../core/engine/intercept/views';
import type { InterceptRule } from '../../core/intercept/api';
import { joined } from '../../core/model/phrases';
import { engine } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { CommandButton } from '../../ui/commands/command-button';
import { runCommand, useCommandHandlers } from '../../ui/commands/registry';
import { reportingFailure } from '../../ui/commands/status-message';
import { Button, IconButton } from '../../ui/controls/button';
import { Popover } from '../../ui/controls/popover';
import { Popup } from '../../ui/controls/popup';
import { numberText } from '../../ui/format/units';
import { Problem } from '../../ui/layout/pane';
import { NewRuleForm, RuleForm } from './rule-form';
import styles from './rules.module.css';

const CUT_OFF = (
  <output className={styles.warning}>
    Until the companion is back, its taps keep their rules, and held messages stay held.
  </output>
);

/** The rules that are in force, in the order in which they match. */
export function Rules({
  view,
  onClose,
}: {
  view: InterceptsView | undefined;
  onClose: () => void;
}): ReactElement {
  const { rules = [], faults = [], holdsDestructiveTools = false, hasTaps, isCutOff } = view ?? {};
  const { run, error } = useRunner();
  // The switch shows the user's choice until the taps have it.
  const [chosen, setChosen] = useState<boolean>();
  if (chosen === holdsDestructiveTools) setChosen(undefined);

  async function toggleGate(): Promise<void> {
    const isOn = !(chosen ?? holdsDestructiveTools);
    setChosen(isOn);
    await engine.holdDestructiveTools(isOn).catch((failure: unknown) => {
      setChosen(undefined);
      throw failure;
    });
  }

  useCommandHandlers({
    'rule.gate': {
      title: holdsDestructiveTools ? 'Stop asking before destructive tools' : undefined,
      run: toggleGate,
    },
    'rule.removeAll': {
      isDisabled: rules.length === 0,
      run: () => Promise.all(rules.map(({ id }) => engine.removeIntercept(id))),
    },
  });

  // The switch would show as off, while the taps may well have it on.
  if (isCutOff && !hasTaps) return <div className={styles.rules}>{CUT_OFF}</div>;
  return (
    <section aria-label="Rules" className={styles.rules}>
      <label
        className={styles.gate}
        title="Holds each call of a tool that is not marked as read-only or harmless"
      >
        <input
          type="checkbox"
          role="switch"
          aria-busy={chosen !== undefined}
          aria-checked={chosen ?? holdsDestructiveTools}
          checked={chosen ?? holdsDestructiveTools}
          onChange={() => run(() => runCommand('rule.gate', 'button'))}
        />
        Ask me before destructive tools
      </label>
      <Popover
        command="rule.add"
        label="New rule"
        align="start"
        trigger={
          <Button variant="quiet">
            <Plus size={13} />
            Add a rule
          </Button>
        }
      >
        <NewRuleForm />
      </Popover>
      {rules.length + faults.length > 0 && (
        <ol aria-label="Active rules">
          {faults.map((fault) => (
            <li
              key={fault.id}
              className={styles.rule}
              title="To remove it, start the tap without this --fault"
            >
              <div>
                <RuleText rule={fault} remark={`--fault on ${fault.server}`} />
              </div>
            </li>
          ))}
          {rules.map((rule) => (
            <Rule key={rule.id} rule={rule} />
          ))}
        </ol>
      )}
      {isCutOff ? (
        CUT_OFF
      ) : !hasTaps ? (
        <p>
          Rules act on taps, and none is running. Start one with <code>wirelens tap SERVER</code>.
        </p>
      ) : (
        rules.length + faults.length === 0 && (
          <p>Or point at a row, and press its pause button to hold messages like it.</p>
        )
      )}
      <Problem>{error}</Problem>
      {rules.length > 1 && (
        <CommandButton command="rule.removeAll" variant="quiet">
          Remove all
        </CommandButton>
      )}
      {!view && <IconButton icon={X} label="Hide the rules" className={styles.hide} onClick={onClose} />}
    </section>
  );
}

const timesText = ({ times }: InterceptRule): string =>
  times === undefined ? 'always' : times === 1 ? 'once' : `${numberText(times)} left`;

function RuleText({ rule, remark }: { rule: InterceptRule; remark: string | false }): ReactElement {
  return (
    <>
      <b>{rule.action}</b> <code>{rule.filter || 'every message'}</code>{' '}
      <span>{joined(timesText(rule), remark)}</span>
    </>
  );
}

function Rule({ rule }: { rule: InterceptsView['rules'][number] }): ReactElement {
  const button = useRef<HTMLButtonElement>(null);
  const [anchor, setAnchor] = useState<HTMLElement>();
  const close = (): void => setAnchor(undefined);
  const { id, action, filter, isLocal } = rule;
  return (
    <li className={styles.rule} data-holds={action === 'hold' || undefined}>
      <button
        ref={button}
        type="button"
        title={`Change this rule: ${filter}`}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        onClick={() => setAnchor(anchor ? undefined : button.current!)}
      >
        <RuleText rule={rule} remark={isLocal && 'demo only'} />
      </button>
      <IconButton
        icon={X}
        label={`Remove the rule for ${filter || 'every message'}`}
        title="Remove"
        onClick={() => reportingFailure(() => engine.removeIntercept(id))}
      />
      {anchor && (
        <Popup anchor={anchor} returnFocusTo={anchor} label="Rule" align="start" onClose={close}>
          <RuleForm rule={rule} onDone={close} />
        </Popup>
      )}
    </li>
  );
}
