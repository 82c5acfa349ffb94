import { replaceEqualDeep } from '@tanstack/react-query';
import { memo, type NamedExoticComponent, type ReactElement } from 'react';

/** Like `memo`, for a list's items. Each answer from the worker is a new copy, though few of its items have changed. */
export const memoByValue = <Props extends object>(
  component: (props: Props) => ReactElement,
): NamedExoticComponent<Props> => memo(component, (before, now) => replaceEqualDeep(before, now) === before);
