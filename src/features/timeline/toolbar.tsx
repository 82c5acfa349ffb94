import { ArrowDownToLine, FoldVertical, ListTree } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { RowWindow } from '../../core/engine/rows/index';
import { counted } from '../../core/model/phrases';
import { rearrange, useRowLayout } from '../../state/rows';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { FilterBox } from './filter-box';
import styles from './timeline.module.css';

interface ToolbarProps {
  window: RowWindow | undefined;
  onLeave: () => void;
  children: ReactNode;
}

export function Toolbar({ window, onLeave, children }: ToolbarProps): ReactElement {
  const filter = useView((view) => view.filter);
  const isFollowing = useView((view) => view.isFollowing);
  const { isGrouped, isFolded, isStopped } = useRowLayout();
  const { matches = 0, progress } = window ?? {};
  const isSearching = filter !== '' && progress !== undefined;

  const stopTitle = isStopped ? 'Resume searching' : 'Stop searching';
  useCommandHandlers({
    'timeline.group': {
      title: isGrouped ? 'Ungroup the rows' : undefined,
      run: () => rearrange({ isGrouped: !isGrouped }),
    },
    'timeline.fold': {
      title: isFolded ? 'Unfold runs of heartbeats, polls and chunks' : undefined,
      run: () => rearrange({ isFolded: !isFolded }),
    },
    'timeline.follow': {
      title: isFollowing ? 'Stop following the newest row' : undefined,
      run: () => useView.setState({ isFollowing: !isFollowing }),
    },
    'timeline.stopSearch': {
      title: stopTitle,
      isDisabled: !isSearching,
      run: () => useRowLayout.setState({ isStopped: !isStopped }),
    },
  });

  return (
    <div className={styles.toolbar}>
      <FilterBox onLeave={onLeave} />
      {filter && (
        <span className={styles.matches}>
          {counted(matches, 'row')}
          {isSearching && ` in ${Math.floor(progress * 100)}%`}
        </span>
      )}
      {isSearching && (
        <CommandButton command="timeline.stopSearch" aria-label={stopTitle}>
          {isStopped ? 'Resume' : 'Stop'}
        </CommandButton>
      )}
      <div className={styles.tools}>
        <CommandButton
          command="timeline.group"
          aria-label="Group by operation"
          aria-pressed={isGrouped}
          className={styles.toggle}
        >
          <ListTree size={14} />
          <span>Group</span>
        </CommandButton>
        <CommandButton
          command="timeline.fold"
          aria-label="Fold runs"
          aria-pressed={isFolded}
          className={styles.toggle}
        >
          <FoldVertical size={14} />
          <span>Fold</span>
        </CommandButton>
        <CommandButton command="timeline.follow" aria-pressed={isFollowing} className={styles.follow}>
          <ArrowDownToLine size={13} />
          {isFollowing ? 'Following' : 'Follow'}
        </CommandButton>
        {children}
      </div>
    </div>
  );
}
