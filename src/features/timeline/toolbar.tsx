import { ArrowDownToLine, FoldVertical, ListTree } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { RowWindow } from '../../core/engine/rows/index';
import { counted } from '../../core/model/phrases';
import { useActions } from '../../state/actions';
import { rearrange, useRowLayout } from '../../state/rows';
import { useView } from '../../state/view';
import { Button } from '../../ui/controls/button';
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

  const group = (): unknown => rearrange({ isGrouped: !isGrouped });
  const fold = (): unknown => rearrange({ isFolded: !isFolded });
  const follow = (): void => useView.setState({ isFollowing: !isFollowing });
  const stop = (): void => useRowLayout.setState({ isStopped: !isStopped });
  const stopTitle = isStopped ? 'Go on searching' : 'Stop searching';

  useActions('Timeline', [
    { title: isGrouped ? 'Ungroup the rows' : 'Group the rows by operation', keys: 'g', run: group },
    { title: `${isFolded ? 'Unfold' : 'Fold'} runs of heartbeats, polls and chunks`, keys: 'f', run: fold },
    { title: `${isFollowing ? 'Stop following' : 'Follow'} the newest row`, keys: 'Shift+F', run: follow },
    { title: stopTitle, keys: 'Shift+X', isDisabled: !isSearching, run: stop },
  ]);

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
        <Button aria-label={stopTitle} title={`${stopTitle} (Shift+X)`} onClick={stop}>
          {isStopped ? 'Go on' : 'Stop'}
        </Button>
      )}
      <div className={styles.tools}>
        <Button
          aria-label="Group by operation"
          aria-pressed={isGrouped}
          className={styles.toggle}
          title="Group the rows by operation (G)"
          onClick={group}
        >
          <ListTree size={14} />
          <span>Group</span>
        </Button>
        <Button
          aria-label="Fold runs"
          aria-pressed={isFolded}
          className={styles.toggle}
          title="Fold runs of heartbeats, polls and chunks (F)"
          onClick={fold}
        >
          <FoldVertical size={14} />
          <span>Fold</span>
        </Button>
        <Button
          aria-pressed={isFollowing}
          className={styles.follow}
          title="Keep the newest row in view (Shift+F)"
          onClick={follow}
        >
          <ArrowDownToLine size={13} />
          {isFollowing ? 'Following' : 'Follow'}
        </Button>
        {children}
      </div>
    </div>
  );
}
