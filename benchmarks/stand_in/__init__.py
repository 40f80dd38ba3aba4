"""How often the practice model is right, declines or is wrong, end to end through each lab's model answer."""
