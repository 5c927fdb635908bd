type Preset = {
  name: string
  /** The address, when it is the same for everyone. */
  url?: string
  /** The shape of one that is not. */
  example?: string
  /** The site that issues keys. */
  keys?: string
}

/** The providers whose quirks Prosa knows, by dialect. */
export const presets = {
  openai: { name: 'OpenAI', url: 'https://api.openai.com/v1', keys: 'platform.openai.com' },
  anthropic: { name: 'Anthropic', url: 'https://api.anthropic.com/v1', keys: 'console.anthropic.com' },
  gemini: {
    name: 'Gemini',
    url: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keys: 'aistudio.google.com',
  },
  deepseek: { name: 'DeepSeek', url: 'https://api.deepseek.com', keys: 'platform.deepseek.com' },
  groq: { name: 'Groq', url: 'https://api.groq.com/openai/v1', keys: 'console.groq.com' },
  openrouter: { name: 'OpenRouter', url: 'https://openrouter.ai/api/v1', keys: 'openrouter.ai' },
  azure: { name: 'Azure OpenAI', example: 'https://RESOURCE.openai.azure.com/openai/v1', keys: 'portal.azure.com' },
  ollama: { name: 'Ollama', example: 'http://HOST:11434/v1' },
} satisfies Record<string, Preset>

export const presetOf = (dialect: string) => (presets as Record<string, Preset>)[dialect]
