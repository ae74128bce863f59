"""SocialReasoning-Bench's two games and its reference scores."""
