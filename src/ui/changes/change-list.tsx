import { diffWordsWithSpace } from 'diff';
import { memo, useState, type ReactElement, type ReactNode } from 'react';
import type { Change, ChangeGroup, ChangeList as List } from '../../core/diff/changes';
import { counted } from '../../core/model/phrases';
import { LinkButton } from '../controls/button';
import styles from './change-list.module.css';

const SIGNS: Record<Change['kind'], string> = {
  changed: '~',
  added: '+',
  removed: '−',
  moved: '↕',
  reordered: '↕',
};

/** How many changes are shown at first, and with each “Show more”. */
export const PAGE = 60;
/** A long group is folded to this many, so that the groups after it are in view. */
const FOLDED = 5;
/** Two values that are longer together go one above the other. */
const ONE_LINE_CHARACTERS = 44;
/** Past this, most words differ, and marking them would not help. */
const MAX_WORD_EDITS = 24;

interface ChangeListProps {
  list: List;
  /** Makes each place a link. */
  onReveal?: ((change: Change) => void) | undefined;
}

/** The one list of changes, for a result, a catalog or two messages. Each change has `data-change`, and takes the focus. */
export function ChangeList({ list: { count, groups }, onReveal }: ChangeListProps): ReactElement {
  const [limit, setLimit] = useState(PAGE);
  const shown = groups.slice(0, limit);
  return (
    <ul className={styles.list} aria-label="Changes">
      {shown.map((group, index) => (
        <Group
          key={index}
          group={group}
          onReveal={onReveal}
          first={groups.length === 1 ? PAGE : groups.length > 10 ? 2 : FOLDED}
        />
      ))}
      <More
        count={count - shown.reduce((sum, group) => sum + group.count, 0)}
        noun="other change"
        onShow={limit < groups.length && (() => setLimit(limit + PAGE))}
      />
    </ul>
  );
}

function Group({
  group,
  first,
  onReveal,
}: { group: ChangeGroup; first: number } & Pick<ChangeListProps, 'onReveal'>): ReactElement {
  const [pages, setPages] = useState(0);
  const { title, count, changes } = group;
  // To fold away a few would save no room.
  const shown = count <= 2 * first ? changes : changes.slice(0, first + pages * PAGE);
  return (
    <>
      {title && <li className={styles.title}>{title}</li>}
      {shown.map((change, index) => (
        <Row key={index} change={change} onReveal={onReveal} />
      ))}
      <More
        count={count - shown.length}
        noun={title ? 'more change' : 'similar change'}
        onShow={shown.length < changes.length && (() => setPages(pages + 1))}
      />
    </>
  );
}

export function More({
  count,
  noun,
  onShow,
}: {
  count: number;
  noun: string;
  onShow: (() => void) | false;
}): ReactNode {
  if (count === 0) return undefined;
  return (
    <li className={styles.more}>
      and {counted(count, noun)}
      {onShow ? (
        <>
          {' · '}
          <LinkButton onClick={onShow} data-repeatable>
            Show more
          </LinkButton>
        </>
      ) : (
        ', too many to list'
      )}
    </li>
  );
}

const Row = memo(function Row({ change, onReveal }: { change: Change } & Pick<ChangeListProps, 'onReveal'>) {
  const { kind, place, within, item, path, differsFurtherOn } = change;
  const label = (
    <>
      {within && <span className={styles.aside}>{within} › </span>}
      {place}
    </>
  );
  return (
    <li className={styles.change} data-change={kind} tabIndex={-1}>
      <span className={styles.sign} role="img" aria-label={kind} title={kind}>
        {SIGNS[kind]}
      </span>
      <div>
        <span>
          {onReveal && path ? (
            <LinkButton role="link" title="Show it in the tree" onClick={() => onReveal(change)}>
              {label}
            </LinkButton>
          ) : (
            label
          )}
          {item && <span className={styles.aside}> ({item})</span>}
        </span>{' '}
        <Values {...change} />
        {differsFurtherOn && <span className={styles.aside}>They also differ further on.</span>}
      </div>
    </li>
  );
});

function Values({ kind, before, after }: Change): ReactElement {
  if (kind === 'moved')
    return (
      <span>
        <span className={styles.aside}>moved from {before}</span> {after}
      </span>
    );
  if (before === undefined) return <ins>{after || ' '}</ins>;
  if (after === undefined) return <del>{before || ' '}</del>;
  if (before.length + after.length <= ONE_LINE_CHARACTERS)
    return (
      <span>
        <del>{before}</del> → <ins>{after}</ins>
      </span>
    );
  const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS });
  const marked = (own: 'removed' | 'added', other: 'removed' | 'added'): ReactNode =>
    words?.map(
      (word, index) => !word[other] && (word[own] ? <mark key={index}>{word.value}</mark> : word.value),
    );
  return (
    <span className={styles.stacked}>
      <del>{marked('removed', 'added') ?? before}</del>
      <span className="screen-reader-only"> → </span>
      <ins>{marked('added', 'removed') ?? after}</ins>
    </span>
  );
}
