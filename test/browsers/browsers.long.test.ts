// Runs each suite in Firefox and in WebKit. They share a browser where they can, since one takes seconds to start.
import { describe } from 'vitest';
import { testDetection } from './detection.suite.ts';
import { BROWSERS, useBrowser } from './drivers/browser.ts';
import { testExamples } from './examples.suite.ts';
import { testForms } from './forms.suite.ts';
import { testInteractions } from './interactions.suite.ts';
import { testLooks } from './looks.suite.ts';
import { testOwnKinds } from './own-kinds.suite.ts';
import { testWording } from './wording.suite.ts';

describe.each(BROWSERS)('%s', (name) => {
  describe('in English, in Los Angeles', () => {
    const browser = useBrowser(name, { locale: 'en-US', timeZone: 'America/Los_Angeles' });
    describe('detection', () => testDetection(browser));
    describe('examples', () => testExamples(browser));
    describe('looks', () => testLooks(browser));
    describe('forms', () => testForms(browser));
    describe('interactions', () => testInteractions(browser));
    describe('own kinds', () => testOwnKinds(browser));
  });

  describe('in German, in Kolkata', () => {
    const browser = useBrowser(name, { locale: 'de-DE', timeZone: 'Asia/Kolkata' });
    describe('forms', () => testForms(browser));
    describe('wording', () => testWording(browser));
  });
});
