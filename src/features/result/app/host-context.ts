/** What an app is told of its surroundings. */
import type { DisplayMode, HostContext } from '../../../core/engine/apps/run';
import type { Scheme } from '../../../ui/color-scheme';

/** An inline app sets its own height, up to this. */
export const MAX_HEIGHT = 2000;

/** The specification's variables, by the design token that gives each its value. */
const COLOURS = {
  canvas: ['background-primary'],
  panel: ['background-secondary'],
  hover: ['background-tertiary', 'background-disabled'],
  selected: ['background-info'],
  text: ['text-primary', 'background-inverse'],
  muted: ['text-secondary', 'text-tertiary', 'text-disabled'],
  'on-solid': ['text-inverse'],
  blue: ['text-info', 'border-info', 'ring-primary'],
  red: ['text-danger', 'border-danger'],
  green: ['text-success', 'border-success'],
  amber: ['text-warning', 'border-warning'],
  'line-strong': ['border-primary'],
  line: ['border-secondary', 'border-tertiary'],
};

/** The tokens' values in a theme, which need not be the page's. */
function variablesIn(theme: Scheme): Record<string, string> {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.dataset.scheme = theme;
  const entries = Object.entries(COLOURS).flatMap(([token, names]) => {
    probe.style.color = `var(--${token})`;
    const { color } = getComputedStyle(probe);
    return names.map((name) => [`--color-${name}`, color]);
  });
  probe.remove();
  return Object.fromEntries(entries) as Record<string, string>;
}

const styles: Partial<Record<Scheme, object>> = {};

export function hostContext(
  theme: Scheme,
  mode: DisplayMode,
  { width, height }: { width: number; height: number },
): Partial<HostContext> {
  return {
    theme,
    styles: (styles[theme] ??= { variables: variablesIn(theme) }),
    containerDimensions: mode === 'inline' ? { width, maxHeight: MAX_HEIGHT } : { width, height },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: 'web',
  };
}
