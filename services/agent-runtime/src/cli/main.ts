#!/usr/bin/env node
// SEAM (host)
