import type { ReactElement } from 'react';
import type { CatalogItem } from '../../core/model/catalog';
import { clip } from '../../core/model/phrases';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './composer.module.css';

/** A description this short is already shown whole in the catalog. */
const LINE_CHARACTERS = 40;
const MAX_CHARACTERS = 20_000;

export function Description({ item: { description } }: { item: CatalogItem }): ReactElement | undefined {
  if (description.length <= LINE_CHARACTERS) return undefined;
  return (
    <p className={styles.description} {...SCROLLABLE}>
      {clip(description, MAX_CHARACTERS)}
    </p>
  );
}
