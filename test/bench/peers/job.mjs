export const MODEL = 'scripted';
export const API_KEY = 'unused';
export const INSTRUCTIONS = 'You are a warm, brief texter who writes the way a good friend does.';
