import * as react from 'react/jsx-runtime';
import { withInertText } from './with-inert-text';

export const { Fragment } = react;
export const jsx = withInertText(react.jsx);
export const jsxs = withInertText(react.jsxs);
