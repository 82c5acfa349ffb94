import { useEffect } from 'react';
import { CONTAINERS, focusContainer, focusPane } from '../ui/keyboard/pane-focus';

const ancestorsOf = ({ parentElement: parent }: Element): HTMLElement[] =>
  parent ? [parent, ...ancestorsOf(parent)] : [];

/**
 * Many controls disappear once they are pressed, such as Approve and Dismiss. The browser would then drop the focus,
 * so this moves it to the nearest card, form or pane that is left.
 */
export function useFocusRescue(): void {
  useEffect(() => {
    let rescue: () => void;
    const observer = new MutationObserver(() => document.activeElement === document.body && rescue());

    function watch({ target }: FocusEvent): void {
      const control = target as HTMLElement;
      const ancestors = ancestorsOf(control);
      // A popup gives the focus back by itself.
      const isInPopup = control.closest('dialog, [role="dialog"], [role="menu"]');
      rescue = () => {
        const container = ancestors.find((ancestor) => ancestor.isConnected && ancestor.matches(CONTAINERS));
        // The control is still there, and was only disabled while its command ran.
        if (control.isConnected) control.focus({ preventScroll: true });
        else if (container) focusContainer(container);
        else if (!isInPopup) focusPane('timeline');
      };
      observer.disconnect();
      observer.observe(control, { attributeFilter: ['disabled'] });
      // Not the whole tree, which changes with every frame of a flood.
      for (const ancestor of ancestors) observer.observe(ancestor, { childList: true });
    }

    const listening = new AbortController();
    addEventListener('focusin', watch, listening);
    // A click on nothing gives the focus up on purpose.
    addEventListener('pointerdown', () => observer.disconnect(), listening);
    return () => (listening.abort(), observer.disconnect());
  }, []);
}
