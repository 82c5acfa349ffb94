import { X } from 'lucide-react';
import { useEffect, useRef, type ReactElement } from 'react';
import { groupOf } from '../../ui/commands/definitions';
import { useCommands } from '../../ui/commands/registry';
import { IconButton } from '../../ui/controls/button';
import { Checkbox } from '../../ui/controls/fields';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { KeyCaps } from '../../ui/keyboard/key-caps';
import styles from './lists.module.css';
import { useSingleKeys } from './use-shortcuts';

export function KeyList({ close }: { close: () => void }): ReactElement {
  const commands = useCommands();
  const groups = [...new Set(commands.map(({ id }) => groupOf(id)))];
  const [areSingleKeysOn, setSingleKeys] = useSingleKeys();
  const sheet = useRef<HTMLDivElement>(null);
  // So that the arrows scroll it.
  useEffect(() => sheet.current!.focus(), []);
  return (
    <>
      <header className={styles.heading}>
        <h2>Keys</h2>
        <p>
          Single keys never send anything, and are off while you type: <KeyCaps keys="F6" /> leaves a field.
          Arrows move in lists and tabs. The current task is the focused or selected one, else one that needs
          an answer, else the newest unfinished one.
        </p>
        <Checkbox label="Single keys" value={areSingleKeysOn} onChange={setSingleKeys} />
        <IconButton icon={X} label="Close" onClick={close} />
      </header>
      <div ref={sheet} className={styles.sheet} {...SCROLLABLE}>
        <div>
          {groups.map((name) => {
            const members = commands.filter(({ id }) => groupOf(id) === name);
            const keyless = members.filter(({ keys }) => !keys).map(({ title }) => title);
            return (
              <section key={name}>
                <h3>{name}</h3>
                <dl>
                  {members.map(
                    ({ title, keys }) =>
                      keys && (
                        <div key={keys}>
                          <dt>{title}</dt>
                          <dd>
                            <KeyCaps keys={keys} />
                          </dd>
                        </div>
                      ),
                  )}
                </dl>
                {keyless.length > 0 && <p>In the palette: {keyless.join(' · ')}</p>}
              </section>
            );
          })}
        </div>
      </div>
    </>
  );
}
