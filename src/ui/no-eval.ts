// Import this first. The SDK's schemas probe for eval as they are made, which the page's policy reports as a violation.
import { config } from 'zod/v4/core';

config({ jitless: true });
