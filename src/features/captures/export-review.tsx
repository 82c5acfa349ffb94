import { useDeferredValue, useState, type ReactElement } from 'react';
import type { MaskMore } from '../../core/capture/masking/secrets';
import type { Suspect } from '../../core/capture/masking/suspects';
import { clip, counted } from '../../core/model/phrases';
import { workspace } from '../../state/engine/client';
import { useEngineOrProblem } from '../../state/engine/queries';
import { Button } from '../../ui/controls/button';
import { Remark } from '../../ui/controls/fields';
import { Facts } from '../../ui/format/facts';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import { Problem } from '../../ui/layout/pane';
import styles from './export.module.css';

const MAX_LISTED = 200;
const MAX_SHOWN_LENGTH = 48;

interface ExportReviewProps {
  mask: MaskMore;
  onMask: (values: string[]) => void;
}

/** What an export masks, and what looks secret but would go out as it is. */
export function ExportReview({ mask, onMask }: ExportReviewProps): ReactElement {
  const asked = useDeferredValue(JSON.stringify(mask));
  // The capture may have grown since the panel was last open.
  const [openedAt] = useState(Date.now);
  const { data, problem } = useEngineOrProblem(['masked', asked, openedAt], () =>
    workspace.masked(JSON.parse(asked) as MaskMore),
  );
  const { masked = [], suspects = [], blanked = 0 } = data ?? {};
  const rest = suspects.length > 0 ? '' : ' Nothing else looks like a secret.';
  const summary =
    masked.length > 0 ? `${counted(masked.length, 'value')} masked.${rest}` : 'No secret was found.';
  return (
    <>
      <section aria-label="Masked" className={styles.review} {...SCROLLABLE}>
        <Problem>{problem}</Problem>
        {!data && !problem && <Remark>Looking for secrets…</Remark>}
        {data && <Remark>{summary}</Remark>}
        {blanked > 0 && (
          <Remark>
            Left out as zeros: {counted(blanked, 'payload')} that cannot be searched for secrets, being
            compressed or binary.
          </Remark>
        )}
        <Facts
          facts={masked
            .slice(0, MAX_LISTED)
            .map(({ standIn, name, count }) => [standIn, `${name}, ${counted(count, 'time')}`])}
        />
        {masked.length > MAX_LISTED && <Remark>and {masked.length - MAX_LISTED} more</Remark>}
      </section>
      {suspects.length > 0 && <Suspects suspects={suspects} onMask={onMask} />}
    </>
  );
}

function Suspects({
  suspects,
  onMask,
}: { suspects: Suspect[] } & Pick<ExportReviewProps, 'onMask'>): ReactElement {
  return (
    <section aria-label="May be secret" className={styles.suspects} {...SCROLLABLE}>
      <div className={styles.suspect}>
        <Remark>Not masked, but may be secret: {counted(suspects.length, 'value')}.</Remark>
        {suspects.length > 1 && (
          <Button onClick={() => onMask(suspects.map(({ value }) => value))}>Mask all</Button>
        )}
      </div>
      {suspects.slice(0, MAX_LISTED).map(({ value, context }) => {
        const shown = clip(value, MAX_SHOWN_LENGTH);
        return (
          <div key={value} className={styles.suspect}>
            <code>
              {context}
              <mark>{shown}</mark>
            </code>
            <Button aria-label={`Mask ${shown}`} onClick={() => onMask([value])}>
              Mask
            </Button>
          </div>
        );
      })}
      {suspects.length > MAX_LISTED && <Remark>and {suspects.length - MAX_LISTED} more</Remark>}
    </section>
  );
}
