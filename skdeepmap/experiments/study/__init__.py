"""The paper's study: its plan, a runner that resumes, and its tables."""
