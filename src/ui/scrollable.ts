/** For a box that may scroll with no control in it. Not every browser lets the keyboard reach one by itself. */
export const SCROLLABLE = { tabIndex: 0 };
