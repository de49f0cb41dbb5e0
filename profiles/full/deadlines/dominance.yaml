most_elements: 5
