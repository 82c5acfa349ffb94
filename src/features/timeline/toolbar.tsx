import { ArrowDownToLine } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { FilterError, parseFilter } from '../../core/model/filter';
import { counted } from '../../core/model/phrases';
import { useView } from '../../state/view';
import { Button } from '../../ui/button';
import { Problem } from '../../ui/pane';
import styles from './timeline.module.css';

interface ToolbarProps {
  matches: number;
  isSearching: boolean;
  children: ReactNode;
}

export function Toolbar({ matches, isSearching, children }: ToolbarProps): ReactElement {
  const filter = useView((view) => view.filter);
  const isFollowing = useView((view) => view.isFollowing);
  const [broken, setBroken] = useState<{ text: string; problem: string }>();

  /** A filter with a mistake leaves the rows as they are. */
  function type(text: string): void {
    try {
      parseFilter(text);
      setBroken(undefined);
      useView.setState({ filter: text });
    } catch (error) {
      if (!(error instanceof FilterError)) throw error;
      setBroken({ text, problem: error.message });
    }
  }

  return (
    <div className={styles.toolbar}>
      <div className={styles.controls}>
        <input
          type="search"
          aria-label="Filter"
          aria-invalid={broken !== undefined}
          placeholder="task:7c1e is:error method:tools/* -kind:comment any text"
          spellCheck={false}
          value={broken?.text ?? filter}
          onChange={(event) => type(event.target.value)}
        />
        {filter && (
          <span className={styles.matches}>{counted(matches, 'row') + (isSearching ? '…' : '')}</span>
        )}
        <Button
          aria-pressed={isFollowing}
          className={styles.follow}
          title="Keep the newest row in view"
          onClick={() => useView.setState({ isFollowing: !isFollowing })}
        >
          <ArrowDownToLine size={13} />
          {isFollowing ? 'Following' : 'Follow'}
        </Button>
        {children}
      </div>
      <Problem>{broken?.problem}</Problem>
    </div>
  );
}
