/** Apart from the tabs themselves, which the palette names before they are loaded. */
export const TABS = ['JSON', 'Rendered', 'Raw', 'Headers', 'Timing'] as const;

export type Tab = (typeof TABS)[number];
